// One ship's `POSE` row from ship/poses.py, and the transforms of its joints (ship/geometry/joints.py).
#include "frame_uniforms.glsl"

in vec4 in_east, in_north, in_up;  // the rows of the ship-to-world matrix
in vec4 in_swing;                  // fore yards, main yards, boom, jib: radians anticlockwise from above
in vec4 in_fill;                   // the fill of each: 1 full (forward, or to port), 0 shivering, -1 aback
in vec4 in_state;                  // canvas, rudder, LOD weight (1 with all details, 0 with none), shot holes
in vec4 in_ship;                   // index, side, apparent wind angle and apparent wind speed
in vec4 in_damage;                   // each 0 to 1, from ship/poses.py

#define CANVAS in_state.x
#define RUDDER in_state.y
#define LOD_WEIGHT in_state.z
#define SHOT_HOLES in_state.w
#define SHIP_INDEX in_ship.x
#define SIDE in_ship.y
#define RIG_DAMAGE in_damage.x
#define HULL_DAMAGE in_damage.y
#define SLACK in_damage.z
#define ABANDONED in_damage.w

const float MAX_JOINT_ANGLE = 1.45;

vec3 rotate_to_world(vec3 v) { return vec3(dot(in_east.xyz, v), dot(in_north.xyz, v), dot(in_up.xyz, v)); }
vec3 to_world(vec3 p) { return rotate_to_world(p) + vec3(in_east.w, in_north.w, in_up.w); }

// Returns the size of a pixel, in metres, at the ship's distance.
float get_pixel_size_m() {
    return distance(frame.camera_position, vec3(in_east.w, in_north.w, in_up.w)) / frame.focal_pixels;
}

const int FORE_YARDS = 1, MAIN_YARDS = 2, BOOM = 3, JIB = 4, RUDDER_HEAD = 5, FORE_BOOM = 6;

int get_group(vec4 joint) { return int(joint.x) & 7; }
bool is_on_yard(vec4 joint) { return get_group(joint) == FORE_YARDS || get_group(joint) == MAIN_YARDS; }
bool is_on_boom(vec4 joint) { return get_group(joint) == BOOM || get_group(joint) == FORE_BOOM; }

float select_for_group(vec4 values, vec4 joint) {
    int group = get_group(joint) == FORE_BOOM ? JIB : get_group(joint);
    return dot(values, vec4(equal(ivec4(group), ivec4(FORE_YARDS, MAIN_YARDS, BOOM, JIB))));
}

#ifdef WRECKED
#include "wreck.glsl"
#endif

// Returns 1 while the sail of `joint` is furled, and 0 once it is set.
float get_furl_fraction(vec4 joint) {
    float furled = 1.0 - smoothstep(0.0, 0.7, CANVAS - joint.w);
#ifdef WRECKED
    // A fallen jib collapses. A falling mast unfurls its lower sails, and then ignores the canvas level.
    Fall fall = get_fall(joint);
    if (get_group(joint) == JIB) return mix(furled, 1.0, fall.landed);
    furled = mix(furled, smooth_ramp(1.0, 1.5, joint.w), smooth_ramp(0.3, 0.95, fall.down));
#endif
    return furled;
}

// Returns the cosine and sine of the angle of `joint`.
vec2 get_joint_rotation(vec4 joint) {
    float angle = joint.z * (get_group(joint) == RUDDER_HEAD ? RUDDER : select_for_group(in_swing, joint));
#ifdef WRECKED
    Fall fall = get_fall(joint);
    float rest_angle = is_on_yard(joint) ? 0.1 * sin(5.0 * joint.w + joint.x) : is_on_boom(joint) ? -1.3 : 0.0;
    angle = mix(angle, fall.side * rest_angle, smooth_ramp(0.3, 1.0, fall.down));
#endif
    angle = clamp(angle, -MAX_JOINT_ANGLE, MAX_JOINT_ANGLE);
    return vec2(cos(angle), sin(angle));
}

vec3 rotate_z(vec3 v, vec2 rotation) {
    return vec3(v.x * rotation.x - v.y * rotation.y, v.x * rotation.y + v.y * rotation.x, v.z);
}

// Returns the slope of a yard whose lifts are cut or released. It is continuous in `z`, so sails stay attached.
float get_yard_slope(float z, vec4 joint) {
    float max_slope = 0.07 * RIG_DAMAGE * HULL_DAMAGE + 0.17 * ABANDONED;
#ifdef WRECKED
    max_slope = mix(max_slope, 0.26, smooth_ramp(0.1, 0.9, get_fall(joint).down));
#endif
    return is_on_yard(joint) ? max_slope * sin(0.21 * z + 0.13 * joint.y + 2.4 * SHIP_INDEX) : 0.0;
}

vec3 rotate_about_joint(vec3 p, vec4 joint, vec2 rotation) {
    p.z += p.x * get_yard_slope(p.z, joint);
    vec3 pivot = vec3(0.0, joint.y, 0.0);
    return pivot + rotate_z(p - pivot, rotation);
}

vec3 apply_joint(vec3 p, vec3 stow, vec4 joint) {
    return rotate_about_joint(p + stow * get_furl_fraction(joint), joint, get_joint_rotation(joint));
}
