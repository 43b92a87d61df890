// Unpacks an `EffectInstance` row of effects/events.py.
#include "quad_batch.glsl"
#include "frame_uniforms.glsl"
#include "noise.glsl"
in vec4 in_row2;

const int SMOKE = 0, SPLASH = 1, HULL_HIT = 2, RIG_HIT = 3, BOW_WAVE = 4, FLASH = 5, SPINDRIFT = 6;

struct Effect {
    vec3 position;
    float age_s;
    int kind;
    vec3 direction;    // the ball's horizontal unit direction
    float calibre;  // 1 for an 18-pounder
    float seed;
    float life_s;
    float intensity;     // of a hit: 0 for a glancing one, and 1 for a penetration with several casualties
    vec3 ship_velocity;       // the velocity of the ship that fired or was hit
};

Effect unpack_effect() {
    vec3 direction = vec3(sin(in_row1.y), cos(in_row1.y), 0.0);
    int kind = int(in_row1.x);
    // Stagger the flashes of guns that fire in the same step.
    float delay_s = kind == SMOKE || kind == FLASH ? 0.22 * hash4(in_row1.w, 30).x * hash4(in_row1.w, 30).y : 0.0;
    float age_s = max(in_row0.w - delay_s, 0.0);
    return Effect(in_row0.xyz, age_s, kind, direction, in_row1.z, in_row1.w, in_row2.x, in_row2.y,
        vec3(in_row2.zw, 0.0));
}

// Returns the fraction of its total distance that a body under linear drag has covered at time `t`.
float get_drag_progress(float t, float rate) { return 1.0 - exp(-t * rate); }

// Returns a scale that keeps distant effects, only a few pixels wide, visible.
float get_distance_scale(vec3 position) {
    return clamp(sqrt(distance(position, frame.camera_position) * frame.viewport.y / frame.focal_pixels / 170.0), 1.0,
        1.7);
}
