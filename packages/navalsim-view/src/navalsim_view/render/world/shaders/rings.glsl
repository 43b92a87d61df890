// One battery's half of the range rings, from a row of world/range_rings.py. Colours were tuned visually.
#include "quad_batch.glsl"
#include "swell.glsl"
in vec4 in_row2;

out vec4 tint;
out float across;  // of a line, from -1 to 1

const vec3 PALE = vec3(0.82, 0.92, 0.98), WARM = vec3(1.0, 0.86, 0.55);

float get_readiness() { return in_row2.z; }
vec3 get_battery_tint() { return mix(PALE, WARM, smooth_ramp(0.5, 1.0, get_readiness())); }

// `turn` runs across the arc from -1 aft to 1 forward, and on to the line of the keel at 3.
// `radial` is 0 at the ship's side, 1 on the first ring and 2 on the second.
vec2 get_ring_point(float turn, float radial) {
    float aft_m = in_row1.x, fore_m = in_row1.y, side_m = in_row1.z, arc = in_row1.w;
    float clamped = clamp(turn, -1.0, 1.0);
    float angle = clamped * arc + 0.5 * (turn - clamped) * (0.5 * PI - arc);
    float range_m = radial < 1.0 ? radial * in_row2.x : mix(in_row2.x, in_row2.y, radial - 1.0);
    float along_m = mix(aft_m, fore_m, 0.5 + 0.5 * clamped) + range_m * sin(angle);
    float out_m = in_row0.w * (side_m + range_m) * cos(angle);
    vec2 ahead = vec2(sin(in_row0.z), cos(in_row0.z));
    return in_row0.xy + ahead * along_m + vec2(ahead.y, -ahead.x) * out_m;
}

// Displaces `point` by the long waves only, which keeps a line smooth.
vec3 displace_by_swell(vec2 point) {
    vec2 slope;
    return vec3(point, 0.0) + get_swell_offset(point, 12.0, slope);
}

// Fades the rings at grazing angles, where they would only clutter the horizon.
float get_grazing_fade(vec3 position) {
    return smooth_ramp(0.015, 0.08, normalize(frame.camera_position - position).z);
}
