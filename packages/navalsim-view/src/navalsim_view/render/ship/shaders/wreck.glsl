// Transforms the pieces of a ship that has lost a spar. ship/wreck.py describes the uniforms.
// pose.glsl includes this file when WRECKED is defined.
#include "swell.glsl"

const int PIECE_COUNT = 1 + 2 * MAX_MASTS, STATION_COUNT = 25;

uniform mat4 pieces[PIECE_COUNT];
uniform vec4 falls[PIECE_COUNT];
uniform vec2 gunwale[STATION_COUNT];  // half-breadth and height, from stern to stem
uniform float half_length_m;

const float AWASH_M = 0.14;

struct Fall { float down, landed, adrift, side, body, sunk_m; };

Fall get_fall(int piece) {
    vec4 state = falls[piece];
    return Fall(state.x, smooth_ramp(0.8, 1.0, state.x), state.y, sign(state.z), state.z, state.w);
}

int get_piece(vec4 joint) { return int(joint.x) >> 3; }
Fall get_fall(vec4 joint) { return get_fall(get_piece(joint)); }

// Returns the distance of `p` outboard of the rail on the wreck's side, and that rail's height.
// Both fall to zero ahead of and astern of the hull.
vec2 get_rail_offset(vec3 p, Fall fall) {
    float station = clamp(0.5 + 0.5 * p.y / half_length_m, 0.0, 0.999) * float(STATION_COUNT - 1);
    vec2 rail = mix(gunwale[int(station)], gunwale[int(station) + 1], fract(station));
    float abreast = smooth_ramp(half_length_m + 4.0, half_length_m, abs(p.y)) * (1.0 - fall.adrift);
    return vec2(fall.side * p.x - rail.x, rail.y) * abreast;
}

// Returns the model-space height at which wreckage floats at `p`.
float get_float_height_m(vec3 p, Fall fall) {
    vec3 world = to_world(p);
    return p.z + (get_swell_height(world.xy) + AWASH_M - fall.sunk_m - world.z) / in_up.z;
}

// Transforms `p` with the piece of `joint`, keeping it outside the hull and on or above the swell.
vec3 apply_fall(vec3 p, vec4 joint) {
    Fall fall = get_fall(joint);
    if (fall.down == 0.0 || get_group(joint) == JIB) return p;
    p = (pieces[get_piece(joint)] * vec4(p, 1.0)).xyz;
    p.x -= 0.85 * fall.landed * fall.side * min(get_rail_offset(p, fall).x, 0.0);
    p.z = max(p.z, get_float_height_m(p, fall));
    return p;
}

vec3 rotate_with_piece(vec3 v, vec4 joint) {
    return get_group(joint) == JIB ? v : mat3(pieces[get_piece(joint)]) * v;
}
