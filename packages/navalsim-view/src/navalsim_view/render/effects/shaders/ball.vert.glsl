// A ball, drawn oversized, with a pale trail that makes it easy to follow.
#include "streak.glsl"

void main() {
    vec3 position = in_row0.xyz, velocity = in_row1.xyz;
    float speed_ms = length(velocity), flown_m = in_row1.w;
    if (get_quad_index() == 0) {
        streak_colour = vec4(vec3(0.9), get_corner().y > 0.0 ? 0.8 : 0.0);
        draw_streak(position, position - velocity * min(0.05, flown_m / speed_ms), 2.0 * in_row0.w, 1.8);
    } else {
        streak_colour = vec4(vec3(0.008), 2.5);
        draw_streak(position, position - velocity * 0.15 / speed_ms, 3.2 * in_row0.w, 2.8);
    }
}
