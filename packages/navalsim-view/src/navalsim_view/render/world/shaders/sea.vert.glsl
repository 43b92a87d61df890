// A polar grid centred on the camera, densest in the view direction, displaced by the swell.
#define VARYING out
#include "sea.glsl"
#include "noise.glsl"
#include "swell.glsl"
#include "wake_map.glsl"
uniform vec3 surface;  // the height at which crests break, the roughness, and a height scale
uniform vec3 gusts;    // the gust map's centre, and the reciprocal of its width
uniform vec4 foam_streaks[2];
in vec3 in_grid_point;  // right, ahead, and the local spacing, in approximate camera heights

void main() {
    vec2 right = frame.camera_right.xy, ahead = vec2(-right.y, right.x);
    float scale = min(max(frame.camera_position.z, 35.0), 0.8 * frame.far_m / max(length(in_grid_point.xy), 1.0));
    rest_position = frame.camera_position.xy + (right * in_grid_point.x + ahead * in_grid_point.y) * scale;
    vec2 slope;
    vec3 world = vec3(rest_position, 0.0) + get_swell_offset(rest_position, in_grid_point.z * scale, slope);
    gl_Position = frame.view_projection * vec4(world, 1.0);

    to_camera = frame.camera_position - world;
    swell = vec3(slope, world.z * surface.z);
    wake_coord = project_to_wake_map(world.xy).xyw;
    shadow_coord = get_shadow_coord(world, vec3(0.0));
    roughness_noise.xy = (rest_position - 0.5 * frame.drift) / 1900.0;
    roughness_noise.z = textureLod(noise_map, roughness_noise.xy, log2(in_grid_point.z * scale) - 2.0).b;
    sunward = get_sun_alignment(normalize(vec3(-to_camera.xy, 0.01)));
    for (int octave = 0; octave < VARYING_OCTAVES; octave++) {
        tiles[octave] = octaves[2 * octave];
        waves[octave] = octaves[2 * octave + 1];
    }
    to_sun = frame.sun;
    camera_terms = 1.0 / vec2(frame.focal_pixels, frame.camera_position.z);
    breaking_height = surface.x;
    roughness = surface.y;
#if HAS_GUSTS
    gust_uv = (world.xy - gusts.xy) * gusts.z;
#endif
#if HAS_OVERCAST
    streaks = foam_streaks;
#endif
}
