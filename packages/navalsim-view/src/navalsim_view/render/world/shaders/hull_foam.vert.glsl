// A quad on the wake map around each hull.
#include "quad_batch.glsl"
#include "wake_map.glsl"

out vec2 local_m;  // to starboard and forward of amidships
flat out vec2 hull_m;
flat out float speed_ms;

void main() {
    hull_m = in_row1.xy;
    speed_ms = in_row0.w;
    local_m = get_corner() * (0.5 * hull_m.yx + 0.75 * hull_m.y);
    vec2 ahead = vec2(sin(in_row0.z), cos(in_row0.z));
    gl_Position = project_to_wake_map(in_row0.xy + vec2(ahead.y, -ahead.x) * local_m.x + ahead * local_m.y);
}
