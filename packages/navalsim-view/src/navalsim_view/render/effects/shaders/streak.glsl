// A short camera-facing line segment with a minimum width in pixels.
#include "quad_batch.glsl"
#include "lighting.glsl"

out vec2 streak_uv;
out vec4 streak_colour;

void draw_streak(vec3 head, vec3 tail, float width_m, float min_pixels) {
    vec3 position = get_corner().y > 0.0 ? head : tail;
    vec3 ray = normalize(position - frame.camera_position);
    vec3 across = normalize(cross(head - tail, ray) + 1e-5 * frame.camera_up);
    float pixel_m = distance(position, frame.camera_position) / frame.focal_pixels;
    float radius_m = 0.5 * max(width_m, min_pixels * pixel_m);
    position += (across * get_corner().x + cross(ray, across) * get_corner().y) * radius_m;
    streak_uv = get_corner();
    streak_colour.rgb = to_display_colour(streak_colour.rgb, position);
    streak_colour.a *= sqrt(0.5 * width_m / radius_m);
    gl_Position = frame.view_projection * vec4(position, 1.0);
}
