// Two ribbons follow each ship's track: the spreading waves from its bow, and the churned water astern.
#include "quad_batch.glsl"
#include "wake_map.glsl"
uniform sampler2D track_map;  // x, y, heading, speed: one column per ship, and one row per control point

out vec2 point;
out float across_m;
out float half_width_m;
out float age_s;
out float speed_ms;
flat out vec2 hull_m;
flat out int from_bow;

void main() {
    hull_m = in_row1.xy;
    from_bow = get_quad_index() / (POINT_COUNT - 1);
    int point_index = get_quad_index() % (POINT_COUNT - 1) + int(get_corner().y > 0.0);
    vec4 track_sample = texelFetch(track_map, ivec2(gl_InstanceID, point_index), 0);
    vec2 ahead = vec2(sin(track_sample.z), cos(track_sample.z));
    age_s = point_index == 0 ? 0.0 : in_row1.z + in_row1.w * float(point_index - 1);
    speed_ms = abs(track_sample.w);

    // A ship's waves fill a wedge whose half-angle has a sine of one third.
    float run_m = min(speed_ms * age_s, 2.2 * hull_m.x);
    half_width_m = from_bow == 1 ? 0.36 * run_m + 0.6 * hull_m.y : hull_m.y * (0.55 + 0.16 * sqrt(age_s));
    across_m = get_corner().x * half_width_m;
    point = track_sample.xy + ahead * hull_m.x * (from_bow == 1 ? 0.44 : -0.4) + vec2(ahead.y, -ahead.x) * across_m;
    bool expired = from_bow == 1 && float(get_quad_index() % (POINT_COUNT - 1)) * in_row1.w > 0.5 * WAKE_S + in_row1.w;
    gl_Position = expired ? CLIPPED_POSITION : project_to_wake_map(point);
}
