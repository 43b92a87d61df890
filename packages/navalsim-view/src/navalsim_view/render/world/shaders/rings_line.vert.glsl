// For each ring: its half on this side, in three sections, and the two radial edges of the firing arc.
#include "rings.glsl"

void main() {
    int ring = get_quad_index() / (5 * SEGMENT_COUNT), section = get_quad_index() / SEGMENT_COUNT % 5;
    float fraction = (float(get_quad_index() % SEGMENT_COUNT) + 0.5 + 0.5 * get_corner().y) / float(SEGMENT_COUNT);
    bool is_edge = section > 2;
    vec2 polar = is_edge ? vec2(2 * section - 7, float(ring) + fraction)
                   : vec2(2.0 * (float(section) + fraction) - 3.0, ring + 1);
    vec2 next_polar = polar + (is_edge ? vec2(0.0, 0.01) : vec2(0.01, 0.0)), point = get_ring_point(polar.x, polar.y);
    vec3 position = displace_by_swell(point), ray = position - frame.camera_position;

    float half_pixels = max(frame.viewport.y / 600.0, 1.15);
    float pixel_m = abs(dot(ray, frame.camera_forward)) / frame.focal_pixels;
    vec3 lateral = normalize(cross(vec3(get_ring_point(next_polar.x, next_polar.y) - point, 0.0), ray));
    across = get_corner().x;
    gl_Position = frame.view_projection * vec4(position + lateral * across * half_pixels * pixel_m, 1.0);

    float strength = mix(0.36, 0.8, get_readiness()) * (is_edge ? 0.8 * smooth_ramp(0.0, 0.25, polar.y) : 1.0);
    tint = is_edge || section == 1 ? vec4(get_battery_tint(), strength) : vec4(PALE, 0.36);
    tint.a *= get_grazing_fade(position) * (ring == 0 ? 1.0 : 0.85);
}
