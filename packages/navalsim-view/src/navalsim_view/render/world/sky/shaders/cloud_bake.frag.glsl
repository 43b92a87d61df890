// Bakes the cloud map once. The shapes were tuned visually.
#include "cloud.glsl"
in vec2 uv;
out vec4 cloud;

// Returns the depth of `position` inside a cloud, in kilometres, and writes the billows' `slope`.
float get_cloud_depth(vec2 position, vec4 random, out vec2 slope) {
    float across = position.x / to_cloud_space(vec2(1.0)).x;
    float noise = textureLod(noise_map, random.xy + position * vec2(0.055, 0.008), 1.0).r - 0.5;
    float profile = 0.12 + 0.1 * random.z + 0.12 * sin(noise * 7.0) - 0.42 * across * across;
    vec2 tile = position * vec2(0.29, 0.33) + random.zw;
    vec4 coarse = textureLod(billow_map, tile, 0.0), fine = textureLod(billow_map, tile * 3.0, 0.0);
    slope = coarse.gb + 0.5 * fine.gb - 0.75;
    return min(profile, 0.1 + 0.45 * profile) * 4.6 - max(position.y, 0.0) * 0.9
         + (coarse.r - 0.55) * 0.5 + (fine.r - 0.55) * 0.13;
}

float get_cloud_light(vec2 position, vec4 random, vec2 to_sun) {
    vec2 slope, unused;
    float shading = get_cloud_depth(position, random, slope)
        - get_cloud_depth(position + 0.16 * to_sun, random, unused);
    return saturate(0.52 + shading * 1.7 - dot(slope, to_sun) * 0.45);
}

void main() {
    vec2 shape = floor(uv * float(ATLAS_COLUMNS)), slope;
    vec2 position = to_cloud_space(2.0 * fract(uv * float(ATLAS_COLUMNS)) - 1.0);
    vec4 random = hash4(shape.x, int(shape.y));
    float depth = get_cloud_depth(position, random, slope);

    // Seen from below, the flat base of a broad cloud hangs beneath its near edge.
    float ragged = textureLod(noise_map, position * vec2(0.21, 0.33) + random.xy, 0.0).b - 0.5;
    float base = smooth_ramp(-0.035, 0.045, position.y + 0.15 * saturate(depth * 1.6) + ragged * 0.16);
    vec2 to_sun = vec2(0.906, 0.423);  // an elevation of 25°, at any hour
    vec2 lights = vec2(get_cloud_light(position, random, to_sun * vec2(-1.0, 1.0)),
        get_cloud_light(position, random, to_sun));
    cloud = vec4(smooth_ramp(0.0, 0.075, depth) * base, lights * smooth_ramp(-0.08, 0.34, position.y + ragged * 0.3),
        depth);
}
