// Composites the smoke buffer over the opaque scene.
#include "smoke_occlusion.glsl"
in vec2 uv;
out vec4 colour;

void main() { colour = texture(smoke_map, uv); }
