// A grapnel line, with one segment per quad. `create_grapnel_lines` in effects/boarding.py describes the row.
#include "streak.glsl"

const vec3 MANILA = vec3(0.5, 0.38, 0.2);

vec3 get_line_point(int point_index) {
    float fraction = float(point_index) / float(SEGMENT_COUNT);
    return mix(in_row0.xyz, in_row1.xyz, fraction) + vec3(0.0, 0.0, 4.0 * in_row0.w * fraction * (1.0 - fraction));
}

void main() {
    streak_colour = vec4(MANILA * (SKYLIGHT + 0.5 * SUNLIGHT), 1.6 * in_row1.w);
    draw_streak(get_line_point(get_quad_index() + 1), get_line_point(get_quad_index()), 0.16, 1.6);
    streak_uv.y = 0.0;  // square caps, so that the segments join
}
