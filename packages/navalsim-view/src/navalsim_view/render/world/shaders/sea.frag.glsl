#define VARYING in
#include "sea.glsl"
#include "noise.glsl"
#include "wake_map.glsl"
uniform sampler2D wake_map;
uniform sampler2D reflection_map;
uniform sampler2D gust_map;
uniform vec4 crossed_octaves[2 * OCTAVES];  // like `octaves`, for the second wave direction
out vec4 colour;

const vec3 DEEP = vec3(0.003, 0.024, 0.054);
const vec3 CREST = vec3(0.012, 0.088, 0.108);
const vec3 GALE_DEEP = vec3(0.008, 0.026, 0.036), GALE_CREST = vec3(0.035, 0.15, 0.135);
const vec3 GLITTER = DEFAULT_SUNLIGHT * vec3(0.95, 0.92, 0.82);
const vec3 BUBBLES = vec3(0.07, 0.25, 0.30);

// Returns the slope of one octave of ripples, and its height times its wave number. Crests move through the
// scrolling tile at twice the tile's speed, as phase velocity is twice group velocity in deep water.
// A pixel covers a long strip of sea, so the taps are spread along `strip_m`.
vec3 sample_ripples(vec4 tile, vec4 wave, vec2 point, vec2 strip_m, float lod) {
    vec4 texel = vec4(0.0);
    vec2 position = project_onto(tile.xy, point) - tile.zw;
    for (int tap = 0; tap < TAPS; tap++) {
        float along = (float(tap) + 0.5) / float(TAPS) - 0.5;
        texel += textureLod(ripple_map, position + project_onto(tile.xy, strip_m) * along, lod);
    }
    texel = texel * (7.0 / float(TAPS)) - 3.5;
    vec2 slope = texel.xy * wave.x + texel.zw * wave.y;
    return vec3(project_onto(wave.zw * vec2(1.0, -1.0), slope), texel.z * wave.x - texel.x * wave.y);
}

vec3 sample_ripples(int octave, vec2 point, vec2 strip_m, float lod) {
    vec4 tile = octave < VARYING_OCTAVES ? tiles[min(octave, VARYING_OCTAVES - 1)] : octaves[2 * octave];
    vec4 wave = octave < VARYING_OCTAVES ? waves[min(octave, VARYING_OCTAVES - 1)] : octaves[2 * octave + 1];
    lod += 0.4 + 1.5 * float(octave);
    vec3 sum = sample_ripples(tile, wave, point, strip_m, lod);
    if (bool(HAS_CROSSED_RIPPLES)) sum += sample_ripples(crossed_octaves[2 * octave], crossed_octaves[2 * octave + 1],
        point, strip_m, lod);
    return sum;
}

// Texture samples are slow on a software renderer, so at the lowest detail one sample gives both
// the slope of the finest ripples and the foam pattern.
vec3 sample_ripples_and_foam(vec4 tile, vec4 wave, vec2 point, float lod) {
    vec4 texel = textureLod(ripple_foam_map, project_onto(tile.xy, point) - tile.zw, lod + 3.4);
    vec3 slopes = texel.xyz * 7.0 - 3.5;
    vec2 slope = vec2(dot(slopes.xz, wave.xy), slopes.y * length(wave.xy));
    return vec3(project_onto(wave.zw * vec2(1.0, -1.0), slope), texel.w);
}

vec3 sample_ripples_and_foam(vec2 point, float lod) {
    vec3 sum = sample_ripples_and_foam(tiles[2], waves[2], point, lod);
    if (bool(HAS_CROSSED_RIPPLES)) {
        vec3 other = sample_ripples_and_foam(crossed_octaves[4], crossed_octaves[5], point, lod);
        vec2 weights = normalize(vec2(length(waves[2].xy), length(crossed_octaves[5].xy)));
        sum = vec3(sum.xy + other.xy, saturate(0.5 + dot(vec2(sum.z, other.z) - 0.5, weights)));
    }
    return sum;
}

// Returns 1 in a strong gust and -1 in a deep lull.
float sample_gust(vec2 position) {
    float strength = (textureLod(gust_map, 0.5 + position, 0.0).r * 255.0 - 128.0) / 127.0;
    return strength * smooth_ramp(0.49, 0.33, length(position));
}

#if HAS_OVERCAST
// Returns the amount of residual foam, which a gale stretches into streaks along the wind.
float sample_foam_streaks(vec2 point, float lod) {
    float pattern = 0.0;
    for (int i = 0; i < 2; i++) {
        vec2 position = project_onto(streaks[i].xy, point) / vec2(1300.0, 120.0);
        pattern += streaks[i].z * (textureLod(noise_map, position, lod - 0.3).b - 0.5);
    }
    float line = saturate(1.0 - 9.0 * abs(pattern - 0.1));
    return streaks[0].w * line * line;
}
#endif

// Returns the foam coverage. `foam_noise` is thresholded, and fills in as `amount` increases.
float get_foam_coverage(float amount, float foam_noise) {
    float solid = saturate((amount + foam_noise - 1.0) * 3.0 + 0.1);
    return saturate(amount * 4.0) * mix(amount * foam_noise * 0.5, 0.55 + 0.45 * foam_noise, solid * solid);
}

void main() {
    float range_m = length(to_camera);
    vec3 view = to_camera / range_m;
    vec3 horizon = get_haze_colour(sunward);

    // Real waves occlude their troughs, so distant water keeps more detail than a flat texture would.
    float pixel_m = range_m * camera_terms.x * clamp(range_m * camera_terms.y / (float(TAPS) + 0.8), 0.8, 3.5);
    float lod = log2(pixel_m), subpixel = pixel_m / (pixel_m + 0.7);
    vec2 strip_m = dFdy(rest_position);

    vec2 wake_uv = wake_coord.xy / wake_coord.z * 0.5 + 0.5;
    vec4 wake = texture(wake_map, wake_uv);
    float breeze = DETAIL == 0 ? roughness_noise.z : textureLod(noise_map, roughness_noise.xy, lod - 2.0).b;
    float gust_strength = 0.0, overcast = LIGHT.overcast;
#if HAS_GUSTS
    // With simulated gusts, the noise only perturbs their edges.
    gust_strength = clamp(1.35 * sample_gust(gust_uv) + 0.5 * (breeze - 0.5), -1.0, 1.0);
    breeze = 0.5 + 0.3 * gust_strength;
#endif
    float gust = roughness * (0.1 + 1.8 * breeze) * (1.0 - 0.5 * wake.g);
    float calm = saturate(1.0 - 1.6 * roughness);

    // Each octave is steeper at its crests, and warps the next octave towards them.
    vec3 chop = sample_ripples(0, rest_position, strip_m, lod);
    vec2 point = rest_position - chop.xy * 2.6;
    vec3 wavelets = sample_ripples(1, point, strip_m, lod);
    point -= wavelets.xy * 1.1;
    vec2 slope = 1.25 * swell.xy + chop.xy * (1.0 + 3.0 * chop.z);
    slope += wavelets.xy * (0.5 + 0.5 * gust + 3.0 * wavelets.z);
#if DETAIL == 0
    vec3 finest = sample_ripples_and_foam(point, lod);
    slope += finest.xy * gust;
    float foam_noise = finest.z;
#else
    for (int octave = 2; octave < OCTAVES; octave++) slope += sample_ripples(octave, point, strip_m, lod).xy * gust;
    float foam_noise = 0.62 * textureLod(noise_map, point / 22.0, lod + 3.2).g
               + 0.38 * textureLod(noise_map, project_onto(vec2(0.11, 0.08), point), lod + 4.6).g;
#endif
    slope += view.xy * wake.a * 0.22;
    vec3 normal = normalize(vec3(-slope, 1.0));

    // Sub-pixel ripples still tilt the surface, and those that face the camera occlude the rest.
    float facing = dot(normal, view);
    facing = 0.5 * (facing + sqrt(facing * facing + 0.02 - 0.0199 * calm + 0.07 * subpixel * gust));
    float grazing = 1.0 - facing, grazing2 = grazing * grazing;
    float fresnel = 0.02 + grazing2 * (0.13 + 0.66 * grazing2 * grazing);
    // Rougher water reflects less of the low, bright sky.
    fresnel *= (1.0 + 0.22 * calm) * (1.0 - 0.42 * gust_strength);
    float rise = saturate(2.0 * facing * normal.z - view.z);
    vec3 reflected = get_clear_sky_colour(rise, get_haze_colour((0.7 + 0.3 * calm) * sunward));

    float sun_visibility = sample_shadow(shadow_coord + vec3(slope * 0.008, 0.0));
    float unoccluded = sun_visibility * (1.0 - wake.b);
#if REFLECTIONS
    vec2 distortion = project_onto(frame.camera_right.xy, slope) * vec2(0.06, 0.26) * (1.0 + 2.0 * calm)
        / frame.viewport;
    distortion *= min(frame.focal_pixels, 3.0 * frame.viewport.y);  // limits the distortion in the telescope
    vec2 reflection_uv = 0.5 + (wake_uv - 0.5) / WAKE_MAP_SCALE * vec2(-1.0, 1.0);
    vec4 ships = texture(reflection_map, reflection_uv + distortion * min(1.0, 150.0 / range_m));
    ships *= 1.0 - 0.9 * smooth_ramp(0.1, 0.5, subpixel) * (1.0 - calm);  // a rough sea reflects only nearby objects
    reflected *= 1.0 - 0.85 * ships.a;
    reflected += mix(vec3(0.66, 0.68, 0.72), vec3(1.2, 1.05, 1.05), calm) * ships.rgb * ships.rgb;
#endif

    // Subsurface scattering is strongest through crests, and through faces that point to the sun.
    float height = swell.z * 0.36 + chop.z * 2.6 + wavelets.z * 1.9;
    float sun_cosine = saturate(dot(normal, to_sun));
    float scattering = saturate(0.2 + 0.3 * height + 0.08 * swell.z + 0.5 * wake.a);
    vec3 scattered = mix(mix(DEEP, CREST, scattering), mix(GALE_DEEP, GALE_CREST, scattering * scattering * 1.3),
        overcast);
    vec3 direct = LIGHT.direct, diffuse = LIGHT.diffuse;
    scattered *= 1.0 - 0.3 * gust_strength;
    scattered *= (0.42 + 0.4 * overcast) * diffuse + (0.1 + 1.45 * sun_cosine) * (0.1 + 0.9 * sun_visibility) * direct;
    scattered = mix(scattered, BUBBLES * diffuse * (0.6 + 0.4 * sun_visibility), wake.g * 0.5);
    vec3 water = mix(scattered, reflected * (0.76 + 0.24 * sun_visibility), fresnel) * (1.0 - 0.6 * wake.b);

    // Glitter: the probability that sub-pixel ripples reflect the sun towards the camera.
    vec3 halfway = view + to_sun;
    vec2 slope_error = slope + halfway.xy / halfway.z;
    float spread = (DETAIL == 0 ? 0.003 : 0.0016) + 0.02 * subpixel * subpixel * gust;
    float glint = spread / (spread + dot(slope_error, slope_error) * 0.33);
    glint *= glint;
    glint *= glint * unoccluded * (0.004 + 0.05 * fresnel) / spread;
    water += GLITTER * direct * LIGHT.disc * LIGHT.disc * min(glint, 0.6 + 0.5 * float(DETAIL));

    float breaking = saturate((height + 0.9 * breeze + 0.12 * subpixel - breaking_height) * 3.2);
#if HAS_OVERCAST
    // A broken crest leaves foam on its windward slope.
    vec2 downwind = streaks[0].xy * streaks[0].z + streaks[1].xy * streaks[1].z;
    float crest_foam = streaks[0].w * smooth_ramp(0.0, 1.0, 0.36 * swell.z + 4.0 * dot(swell.xy, downwind) + chop.z);
    float residual_foam = 0.5 * crest_foam
        + 0.66 * sample_foam_streaks(mix(rest_position, point, 0.5), lod) * (1.0 - 0.3 * crest_foam);
    water = mix(water, BUBBLES * diffuse, 0.4 * crest_foam * crest_foam + 0.25 * overcast * breaking);
    breaking = max(breaking * (1.0 - 0.22 * overcast), residual_foam + 0.25 * overcast * breaking);
#endif
    float foam = get_foam_coverage(max(wake.r, breaking), foam_noise);
    vec3 from_sky = mix(1.1 * DEFAULT_SKYLIGHT, vec3(0.72, 0.76, 0.78), overcast) * diffuse;
    water = mix(water, 0.8 * (from_sky + DEFAULT_SUNLIGHT * direct * sun_visibility * sun_cosine), foam);

    float haze = range_m / (range_m + LIGHT.haze_m);
    colour = vec4(tone_map(mix(water, horizon, haze * (0.62 + 0.3 * haze * haze))), 1.0);
}
