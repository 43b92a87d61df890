// The low cloud of a gale. It starts as patches, grows to cover the sky, and is darkest where thickest.
#include "clear_sky.glsl"
#include "noise.glsl"
in vec3 ray;
out vec4 colour;

const float BASE_M = 600.0, TILE_M = 11000.0;

void main() {
    vec3 direction = normalize(ray);
    float rise = max(direction.z, 0.0), sunward = get_sun_alignment(direction);
    vec2 position = (frame.camera_position.xy - CLOUD_SPEED * frame.drift + direction.xy * BASE_M / (rise + 0.07))
        / TILE_M;
    vec4 broad = texture(noise_map, position);
    vec4 billow = texture(billow_map, position * 2.0 + 0.03 * broad.rb);
    float fine_noise = texture(noise_map, position * 3.0 + 0.02 * billow.gb).b;
    float thickness = 0.5 + dot(vec4(broad.rb, billow.r, fine_noise) - 0.5, vec4(0.85, 0.4, 0.3, 0.26));
    float lit = saturate(1.0 - thickness + 0.2 * dot(billow.gb - 0.5, frame.sun.xy));

    vec3 horizon = get_haze_colour(sunward);
    vec3 cloud = LIGHT.diffuse * mix(vec3(0.04, 0.052, 0.07), vec3(0.34, 0.37, 0.41), lit * lit);
    cloud += SUNLIGHT * lit * lit * lit * (0.1 + 1.5 * sunward * sunward);
    cloud *= 1.0 + 1.6 * (1.0 - LIGHT.overcast);
    float far = smooth_ramp(0.15, -0.01, rise);
    far *= far;
    float coverage = smooth_ramp(-0.2, 0.25, thickness + 1.5 * LIGHT.overcast - 1.15) * saturate(6.0 * LIGHT.overcast);
    colour = vec4(tone_map(mix(cloud, horizon, far)), 1.0) * mix(coverage, saturate(1.5 * LIGHT.overcast), far);
}
