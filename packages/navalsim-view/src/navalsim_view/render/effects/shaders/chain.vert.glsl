// Chain shot, drawn oversized: two balls that orbit each other, and the chain between them.
#include "streak.glsl"

const float SPREAD_M = 1.5, OPENING_DISTANCE_M = 25.0, REVOLUTION_M = 55.0;

void main() {
    vec3 direction = normalize(in_row1.xyz), lateral = normalize(vec3(direction.y, -direction.x, 0.0));
    // The direction seeds the phase.
    float flown_m = in_row1.w, angle = TAU * flown_m / REVOLUTION_M + 360.0 * atan(direction.y, direction.x);
    vec3 arm = SPREAD_M * smooth_ramp(-4.0, OPENING_DISTANCE_M, flown_m)
        * (cos(angle) * (0.8 * lateral + 0.6 * direction) + vec3(0.0, 0.0, sin(angle)));
    vec3 ball = in_row0.xyz + (get_quad_index() % 2 == 0 ? arm : -arm);
    if (get_quad_index() < 2) {
        streak_colour = vec4(vec3(0.9), get_corner().y > 0.0 ? 0.7 : 0.0);
        draw_streak(ball, in_row0.xyz - direction * min(9.0, flown_m), 1.6 * in_row0.w, 1.5);
    } else if (get_quad_index() < 4) {
        streak_colour = vec4(vec3(0.008), 2.5);
        draw_streak(ball, ball - 0.1 * direction, 3.2 * in_row0.w, 2.8);
    } else {
        streak_colour = vec4(vec3(0.012), 2.0);
        draw_streak(in_row0.xyz + arm, in_row0.xyz - arm, 1.1 * in_row0.w, 1.4);
        streak_uv.y = 0.0;
    }
}
