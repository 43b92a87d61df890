// The bow wave, the foam that slides aft along the waterline, and the occlusion beside the hull.
#include "frame_uniforms.glsl"
#include "noise.glsl"
in vec2 local_m;
flat in vec2 hull_m;
flat in float speed_ms;
out vec4 wake;

void main() {
    // Approximate the waterline: parallel amidships, with an ellipse at either end.
    vec2 ends_m = vec2(0.49 * hull_m.y, (local_m.y > 0.0 ? 0.27 : 0.36) * hull_m.x);
    vec2 ellipse = vec2(local_m.x, max(abs(local_m.y) - (0.485 * hull_m.x - ends_m.y), 0.0)) / ends_m;
    float radius = length(ellipse) + 1e-4;
    float hull_distance = (radius - 1.0) * radius / length(ellipse / ends_m + 1e-6) / hull_m.y;  // in beams

    float aft = saturate(0.5 - local_m.y / hull_m.x);
    float speed_factor = smooth_ramp(0.2, 5.0, speed_ms);
    float noise = texture(noise_map, vec2(local_m.x / 30.0, local_m.y / 60.0 + frame.time_s * 0.06)).b - 0.5;
    float surge = 1.0 + 0.2 * sin(frame.time_s * 1.15 + hull_m.x - aft * 7.0) + 1.3 * noise;

    float bow = smooth_ramp(0.42, 0.04, aft) * speed_factor;
    float foam_width = (0.09 + speed_factor * (0.17 + 0.22 * aft) + 0.24 * bow * smooth_ramp(-0.1, 0.08, aft)) * surge;
    float froth = smooth_ramp(foam_width, 0.15 * foam_width, hull_distance);
    float foam = froth * (0.5 + 0.28 * speed_factor + 0.45 * bow + 0.5 * noise);
    float shade = smooth_ramp(0.7, -0.1, hull_distance);
    wake = vec4(foam, smooth_ramp(1.5 * foam_width, 0.0, hull_distance) * 0.7 * speed_factor, shade * shade, 0.0);
}
