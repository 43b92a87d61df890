#include "smoke_occlusion.glsl"
in vec2 streak_uv;
in vec4 streak_colour;
out vec4 colour;

void main() {
    float coverage = saturate(streak_colour.a * saturate(2.0 - 2.0 * dot(streak_uv, streak_uv)));
    colour = vec4(streak_colour.rgb, 1.0) * coverage * get_smoke_transmittance();
}
