// Bakes the sky behind the clouds for one hour. u is the bearing, and v squared is the sine of the elevation.
#include "clear_sky.glsl"
#include "noise.glsl"
in vec2 uv;
out vec4 colour;

// Thin streaks far above the cumulus.
vec3 add_cirrus(vec3 sky, vec3 ray, float sunward) {
    vec2 position = ray.xy / (ray.z + 0.09);
    position = vec2(dot(position, vec2(0.8, 0.6)), dot(position, vec2(-0.6, 0.8)));
    float patches = textureLod(noise_map, position * 0.035 + 0.3, 0.0).r;
    float streaks = textureLod(noise_map, position * vec2(0.03, 0.13) + patches * 0.22, 0.0).b;
    float coverage = smooth_ramp(0.45, 1.0, patches * 0.75 + streaks * 0.45) * smooth_ramp(0.02, 0.2, ray.z);
    vec3 lit = vec3(0.95, 0.93, 0.92) * mix(LIGHT.direct, LIGHT.diffuse, 0.1) * (1.0 + 1.2 * sunward);
    return mix(sky, lit, 0.42 * coverage * coverage * (2.0 - coverage));
}

void main() {
    float rise = uv.y * uv.y;
    vec3 ray = vec3(vec2(sin(uv.x * TAU), cos(uv.x * TAU)) * sqrt(1.0 - rise * rise), rise);
    float from_sun = 1.0 - dot(ray, frame.sun);
    float sunward = 1.0 / (1.0 + from_sun * 5.0);

    vec3 sky = add_cirrus(get_clear_sky_colour(rise, get_haze_colour(ray)), ray, sunward);
    sky += SUNLIGHT * (0.11 * sunward * sunward * sunward * sqrt(rise) + LIGHT.disc * 0.0007 / (from_sun + 0.0003));
    sky += SUNLIGHT * 30.0 * LIGHT.disc * smooth_ramp(0.00009, 0.00005, from_sun);

    float dither = hash4(gl_FragCoord.x + 8192.0 * gl_FragCoord.y, 0).x - 0.5;
    colour = vec4(tone_map(sky) + dither / 255.0, 1.0);
}
