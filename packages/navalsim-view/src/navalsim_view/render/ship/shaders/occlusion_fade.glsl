// The occlusion fade of one ship's sails. See ship/occlusion_fade.py.
#include "pose.glsl"

uniform float faded_ship_index;  // its index, or -1
uniform vec4 fade_regions[4];     // for each of two ellipsoids: centre and weight; radii and heading

const float SOFT_EDGE = 1.45;

float get_region_fade(vec3 world, vec4 centre, vec4 ellipsoid) {
    vec2 rotation = vec2(cos(ellipsoid.w), sin(ellipsoid.w));
    vec3 radii = max(ellipsoid.xyz, 1.0);
    vec3 ray = rotate_z(world - frame.camera_position, rotation) / radii;
    vec3 to_centre = rotate_z(centre.xyz - frame.camera_position, rotation) / radii;
    float ahead = length(ray), closest_approach = dot(to_centre, ray) / ahead;
    float miss_distance = length(to_centre - ray * closest_approach / ahead);
    // Canvas beyond the target does not occlude it.
    return centre.w * smooth_ramp(SOFT_EDGE, 0.95, miss_distance) * smooth_ramp(-0.4, 0.2, closest_approach - ahead);
}

// Returns 0 where the sail is opaque, and 1 where it is fully faded.
float get_occlusion_fade(vec3 world) {
    if (SHIP_INDEX != faded_ship_index) return 0.0;
    return min(get_region_fade(world, fade_regions[0], fade_regions[1])
        + get_region_fade(world, fade_regions[2], fade_regions[3]), 1.0);
}
