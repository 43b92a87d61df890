// Lighting shared by all surfaces. Colours are linear until `to_display_colour` or `tone_map` is applied.
#include "frame_uniforms.glsl"

uniform sampler2DShadow shadow_map;

// The radiance of a white surface facing the sun or the sky: on the default morning, and at the current hour.
const vec3 DEFAULT_SUNLIGHT = vec3(2.3, 1.98, 1.56), DEFAULT_SKYLIGHT = vec3(0.34, 0.44, 0.60);
#define SUNLIGHT (DEFAULT_SUNLIGHT * LIGHT.direct)
#define SKYLIGHT (DEFAULT_SKYLIGHT * LIGHT.diffuse)

// Converts a display colour to linear, with a gamma of 2.
vec3 to_linear(vec3 display_colour) { return display_colour * display_colour; }

// Returns the shadow map coordinates of `world`. `normal` is that of the sunward face, or zero.
// The mapping is linear, so it may run per vertex, which is much faster on a software renderer.
vec3 get_shadow_coord(vec3 world, vec3 normal) {
    vec3 lifted = world + (normal + frame.sun) * 1.5 * frame.shadow_texel_m;
    return (frame.shadow_projection * vec4(lifted, 1.0)).xyz;
}

// Returns 1 in sunlight and 0 in a ship's shadow.
float sample_shadow(vec3 shadow_coord) {
#if DETAIL == 0
    float light = texture(shadow_map, shadow_coord);
#else
    vec3 tap = vec3(0.9, 0.35, 0.0) / float(textureSize(shadow_map, 0).x);
    vec3 across = vec3(-tap.y, tap.x, 0.0);
    float light = 0.25 * (texture(shadow_map, shadow_coord + tap) + texture(shadow_map, shadow_coord - tap)
                        + texture(shadow_map, shadow_coord + across) + texture(shadow_map, shadow_coord - across));
#endif
    vec2 off_centre = abs(shadow_coord.xy - 0.5);
    return max(light, saturate(max(off_centre.x, off_centre.y) * 20.0 - 9.0));
}

float get_sun_visibility(vec3 world, vec3 normal) { return sample_shadow(get_shadow_coord(world, normal)); }

// Returns the ambient light from sky and sea for `normal`, before `LIGHT.diffuse` tints it.
vec3 get_ambient_light(vec3 normal) {
    vec3 light = mix(vec3(0.14, 0.19, 0.23), DEFAULT_SKYLIGHT, 0.5 + 0.5 * normal.z);
    return light + vec3(0.15, 0.12, 0.07) * (1.0 - normal.z * normal.z);  // the bright, warm horizon
}

// Returns 1 if the unit `direction` points at the sun, with a steep falloff away from it.
float get_sun_alignment(vec3 direction) {
    float fraction = 0.5 + 0.5 * dot(direction, frame.sun);
    fraction *= fraction;
    return fraction * fraction;
}

// Returns the haze colour at the horizon.
vec3 get_haze_colour(float sunward) { return mix(LIGHT.haze_away, LIGHT.haze_sunward, sunward); }
vec3 get_haze_colour(vec3 direction) { return get_haze_colour(get_sun_alignment(direction)); }

vec3 apply_haze(vec3 colour, vec3 world) {
    vec3 ray = world - frame.camera_position;
    float range_m = length(ray);
    return mix(colour, get_haze_colour(ray / range_m), range_m / (range_m + LIGHT.haze_m));
}

// Applies a filmic curve with a slight toe and a long shoulder, then the display gamma.
vec3 tone_map(vec3 colour) {
    vec3 curved = colour * (colour * 1.9 + 0.46) / (colour * (colour * 1.78 + 0.72) + 0.52);
    return sqrt(clamp(curved, 0.0, 1.0));
}

// Applies haze and tone mapping, as the last step of shading a surface.
vec3 to_display_colour(vec3 colour, vec3 world) { return tone_map(apply_haze(colour, world)); }
