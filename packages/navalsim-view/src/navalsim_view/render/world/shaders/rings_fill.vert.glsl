// The fill of a firing arc. Its opacity increases towards each ring.
#include "rings.glsl"

void main() {
    int ring = get_quad_index() / (SEGMENT_COUNT * SEGMENT_COUNT);
    vec2 fraction = (vec2(get_quad_index() % SEGMENT_COUNT, get_quad_index() / SEGMENT_COUNT % SEGMENT_COUNT) + 0.5
        + 0.5 * get_corner()) / float(SEGMENT_COUNT);
    vec3 position = displace_by_swell(get_ring_point(2.0 * fraction.x - 1.0, float(ring) + fraction.y));
    gl_Position = frame.view_projection * vec4(position, 1.0);

    float strength = ring == 0 ? 0.03 + 0.11 * fraction.y : 0.03 + 0.04 * fraction.y;
    tint = vec4(get_battery_tint(), strength * mix(0.25, 1.0, get_readiness()) * get_grazing_fade(position));
    across = 0.0;
}
