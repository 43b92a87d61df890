// One signal flag, and the staff under it. ship/flags/hoists.py describes the attributes.
#include "pose.glsl"
#include "vertex_lighting.glsl"

in vec3 in_uv, in_truck, in_cleat, in_hoisted;
in vec2 in_size;

out vec3 flag_uv;   // coordinates in `signal_flag_map`
out float shade;  // 0 on the staff

const float HOIST_DURATION_S = 3.0, STREAMING_WIND_KN = 9.0;
const float SPACING = 1.12;     // between flags, in flag heights
const float MIN_PROJECTED_FLY = 0.85;  // the minimum projected fraction of a flag's length, for any wind direction

void main() {
    float progress = smooth_ramp(0.0, HOIST_DURATION_S, frame.time_s - in_hoisted.z);
    float unfurled = smooth_ramp(0.7, 1.0, progress);
    vec2 size_m = in_size * (0.55 * smooth_ramp(0.0, 0.08, progress) + 0.45 * unfurled);
    float u = in_uv.x, v = in_uv.y, staff = in_uv.z;

    // The flag is hoisted on the weather side, along a curve that clears the tops.
    vec3 cleat = in_cleat * vec3(clamp(4.0 * sin(in_ship.z), -1.0, 1.0), 1.0, 1.0);
    vec3 foot = mix(cleat, in_truck, progress) + vec3(cleat.x, -in_size.y, 0.0) * 2.0 * progress * (1.0 - progress);
    float head_m = SPACING * (in_hoisted.y + 1.0) * size_m.x;
    vec3 on_staff = in_truck + vec3(0.0, 0.0, (1.0 - v) * (head_m + 0.2) * progress - 1.5 * v);
    vec3 world = to_world(mix(foot + vec3(0.0, 0.0, head_m - v * size_m.x), on_staff, staff));

    // Rotate a flag that would stream along the view direction. Near that direction it slides across
    // its halyard, so that it changes sides without ever being edge-on.
    vec2 away = normalize(to_world(in_truck).xy - frame.camera_position.xy + 1e-4), right = vec2(away.y, -away.x);
    vec2 downwind = -rotate_to_world(vec3(sin(in_ship.z), cos(in_ship.z), 0.0)).xy;
    float across = dot(downwind, right), side_sign = across < 0.0 ? -1.0 : 1.0;
    float lateral_weight = smooth_ramp(0.0, 0.2, abs(across));
    float projected_fly = max(abs(across), MIN_PROJECTED_FLY);
    vec2 fly = side_sign * projected_fly * right
        + lateral_weight * sign(dot(downwind, away)) * sqrt(max(1.0 - projected_fly * projected_fly, 0.0)) * away;

    float local_time_s = frame.time_s + 3.1 * SHIP_INDEX + 0.4 * in_hoisted.y;
    vec2 phase = vec2(6.0, 11.0) * u + vec2(-1.6, 2.2) * v - vec2(6.0, 9.7) * local_time_s;
    float wave = dot(vec2(0.06, 0.02) * sqrt(u), sin(phase));
    float droop = mix(0.45, 0.1, smooth_ramp(0.0, STREAMING_WIND_KN, in_ship.w)) * u * (0.5 + 0.5 * u);
    vec3 cloth_offset = size_m.y * vec3(fly * (u - 0.5 + 0.5 * lateral_weight) + wave * vec2(-fly.y, fly.x),
        -droop - 0.5 * wave);
    vec3 thickness = vec3(right * (u - 0.5) * max(0.035 * in_size.x, 1.4 * get_pixel_size_m()), 0.0);
    world += mix(cloth_offset, thickness, staff);

    flag_uv = vec3(u, v, in_hoisted.x);
    shade = (1.0 - staff) * (0.86 + 0.2 * sqrt(u) * cos(phase.x));
    light_vertex(world, frame.sun);
    gl_Position = frame.view_projection * vec4(world, 1.0);
}
