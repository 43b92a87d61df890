#include "smoke_occlusion.glsl"

in vec4 colour;
in vec2 edge;
out vec4 out_colour;

void main() {
    out_colour = vec4(colour.rgb, 1.0) * colour.a * clamp(edge.y - abs(edge.x), 0.0, 1.0) * get_smoke_transmittance();
}
