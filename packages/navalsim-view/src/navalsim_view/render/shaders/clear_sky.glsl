// The clear sky, without sun or clouds.
#include "lighting.glsl"

// `rise` is the sine of the elevation, and `horizon` is the haze colour in that direction.
vec3 get_clear_sky_colour(float rise, vec3 horizon) {
    float low = LIGHT.haze_depth / (LIGHT.haze_depth + rise);
    vec3 blue = mix(LIGHT.zenith, LIGHT.low_sky, (1.0 - rise) * (1.0 - rise));
    blue += vec3(0.04, 0.08, 0.08) * (horizon.r - LIGHT.haze_away.r);
    return mix(blue, horizon, low * (0.45 + 0.55 * low));
}
