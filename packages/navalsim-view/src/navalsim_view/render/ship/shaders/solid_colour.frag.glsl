// Untextured geometry: spars, fittings and guns.
#include "fragment_lighting.glsl"

in vec3 normal, colour;
out vec4 out_colour;

void main() { out_colour = to_output_colour(shade_solid(to_linear(colour), normalize(normal))); }
