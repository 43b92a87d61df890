// The wake map is the sea plane in screen space, with a margin. So its resolution matches the frame's
// everywhere, and its contents follow the waves. Its channels are foam, subsurface bubbles,
// occlusion beside a hull, and the steepness of a ship's own waves.
#include "frame_uniforms.glsl"

const vec2 WAKE_MAP_SCALE = vec2(0.92, 0.86);

vec4 project_to_wake_map(vec2 point) {
    return frame.view_projection * vec4(point, 0.0, 1.0) * vec4(WAKE_MAP_SCALE, 1.0, 1.0);
}
