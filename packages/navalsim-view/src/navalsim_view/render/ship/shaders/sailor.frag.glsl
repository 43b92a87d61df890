// A sailor. Each ring of the mesh has one flat colour.
#include "fragment_lighting.glsl"

in vec3 normal;
flat in vec3 colour;
out vec4 out_colour;

void main() { out_colour = to_output_colour(shade_solid(to_linear(colour), normalize(normal))); }
