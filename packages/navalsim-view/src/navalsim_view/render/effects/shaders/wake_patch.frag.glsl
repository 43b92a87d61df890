#include "frame_uniforms.glsl"
in vec2 offset;
flat in vec4 strength;
out vec4 wake;

void main() {
    float radius = length(offset);
    float disc = smooth_ramp(1.0, 0.2, radius), ring = smooth_ramp(0.25, 0.0, abs(radius - 0.75));
    wake = strength * vec4(disc + 0.35 * ring, disc, disc, ring);
}
