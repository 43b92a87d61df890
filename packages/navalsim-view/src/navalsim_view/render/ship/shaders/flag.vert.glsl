// A flag streaming in the apparent wind. ship/flags/ensigns.py describes the attributes.
#include "pose.glsl"
#include "vertex_lighting.glsl"

in vec2 in_uv;
in vec3 in_head, in_size;
in vec4 in_joint;
in vec2 in_colours;

out vec3 normal;
out vec2 uv;
flat out float design;

const float STREAMING_WIND_KN = 11.0;

void main() {
    float hoisted = in_colours.y, opened = smoothstep(0.0, 0.35, hoisted);
    vec3 head = apply_joint(in_head, vec3(0.0), in_joint) - vec3(0.0, 0.0, in_size.z * (1.0 - hoisted));
#ifdef WRECKED
    head = apply_fall(head, in_joint);
    opened *= smooth_ramp(1.0, 0.93, get_fall(in_joint).down);
#endif
    float hoist_m = in_size.x * opened, fly_m = in_size.y * opened;
    float u = in_uv.x, v = in_uv.y;
    vec3 downwind = -vec3(sin(in_ship.z), cos(in_ship.z), 0.0), lateral = vec3(-downwind.y, downwind.x, 0.0);

    float droop = mix(1.25, 0.2, smoothstep(0.0, STREAMING_WIND_KN, in_ship.w)) * (0.5 + 0.5 * u);
    float local_time_s = frame.time_s + 3.1 * SHIP_INDEX + in_head.y;
    vec2 phase = vec2(8.0, 13.0) * u + vec2(-2.2, 2.6) * v - vec2(6.0, 9.7) * local_time_s;
    vec2 amplitudes = vec2(0.075, 0.03) * sqrt(u);
    float wave = dot(amplitudes, sin(phase));
    float pennant = step(5.0 * in_size.x, in_size.y);

    vec3 local = head + fly_m * (u * cos(droop) * downwind + wave * lateral);
    local.z -= v * max(hoist_m * (1.0 - 0.85 * pennant * u), opened * get_pixel_size_m());
    local.z -= fly_m * (u * sin(droop) + 0.3 * wave);
    vec3 world = to_world(local);
    normal = rotate_to_world(lateral - downwind * dot(amplitudes * vec2(8.0, 13.0), cos(phase)));
    uv = mix(in_uv, vec2(0.5, 0.5 + 2.0 * u), pennant);  // a pennant shows the charge at its hoist, then the field
    light_vertex(world, frame.sun);
    design = in_colours.x;
    gl_Position = frame.view_projection * vec4(world, 1.0);
}
