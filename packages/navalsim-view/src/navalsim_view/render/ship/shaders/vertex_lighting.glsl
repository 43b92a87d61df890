// The low-frequency terms of a ship's lighting. Computing them per vertex is faster on a software renderer.
#include "lighting.glsl"

out vec3 to_camera, shadow_coord;
out vec4 haze;

// `normal` is that of the sunward face.
void light_vertex(vec3 world, vec3 normal) {
    float range_m = distance(frame.camera_position, world);
    to_camera = (frame.camera_position - world) / range_m;
    shadow_coord = get_shadow_coord(world, normal);
    haze = vec4(get_haze_colour(-to_camera), range_m / (range_m + LIGHT.haze_m));
}
