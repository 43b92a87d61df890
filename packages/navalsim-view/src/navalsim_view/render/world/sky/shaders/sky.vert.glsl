// One triangle over the part of the frame that the sea may not cover.
#include "frame_uniforms.glsl"
out vec3 ray;

void main() {
    float dip = 0.003 + 6.0 * frame.camera_position.z / frame.far_m;
    vec2 half_view = 0.5 * frame.viewport / frame.focal_pixels;
    float horizon = -(frame.camera_forward.z + dip) / max(frame.camera_up.z, 1e-3) / half_view.y;
    vec2 position = vec2(-1.0, clamp(horizon, -1.0, 1.0)) + 4.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1);
    ray = frame.camera_forward + mat2x3(frame.camera_right, frame.camera_up) * (position * half_view);
    gl_Position = vec4(position, 0.0, 1.0);
}
