// An ellipse over the target. The row holds its position, forward vector, length, beam, freeboard and mast height.
#include "quad_batch.glsl"
#include "frame_uniforms.glsl"

out vec2 offset;

void main() {
    float length_m = in_row1.x, mast_m = in_row1.w;
    vec3 centre = vec3(in_row0.xy, 0.36 * mast_m);
    float broadside_on = length(cross(vec3(in_row0.zw, 0.0), normalize(centre - frame.camera_position)));
    vec2 extent_m = vec2(length_m * (0.55 + 0.55 * broadside_on), 0.78 * mast_m) * get_corner();
    offset = get_corner();
    centre += frame.camera_right * extent_m.x + frame.camera_up * extent_m.y;
    gl_Position = frame.view_projection * vec4(centre, 1.0);
}
