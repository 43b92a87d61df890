// The per-fragment terms of a ship's lighting, from the outputs of vertex_lighting.glsl.
#include "lighting.glsl"

in vec3 to_camera, shadow_coord;
in vec4 haze;

// Light bounced from a ship's own sunlit sails, which warms and lightens its shadows.
const vec3 SAIL_BOUNCE = vec3(0.13, 0.11, 0.08);

vec4 to_output_colour(vec3 light) { return vec4(tone_map(mix(light, haze.rgb, haze.a)), 1.0); }

// Paint and pitch have a weak specular term, without which a black hull would show no shape.
vec3 shade_solid(vec3 albedo, vec3 normal) {
    vec3 to_sun = frame.sun, ambient = (get_ambient_light(normal) + SAIL_BOUNCE * (2.0 - abs(normal.z)))
        * LIGHT.diffuse;
    float sunlit = saturate(dot(normal, to_sun)) * sample_shadow(shadow_coord);
    float glint = pow(saturate(dot(normal, normalize(to_camera + to_sun))), 16.0);
    float grazing = 1.0 - saturate(dot(normal, to_camera));
    vec3 gloss = SUNLIGHT * 0.03 * glint * sunlit + ambient * 0.05 * grazing * grazing * grazing;
    return albedo * (ambient + SUNLIGHT * sunlit) + gloss;
}

// Shades thin cloth, lit from front or back. `translucency` is the fraction transmitted from behind.
vec3 shade_cloth(vec3 albedo, vec3 normal, float translucency) {
    vec3 to_sun = frame.sun;
    float sunward = dot(normal, to_sun), glare = saturate(-dot(to_camera, to_sun));
    float transmitted = saturate(0.12 - 0.88 * sunward) * translucency * (0.85 + 0.7 * glare * glare);
    float direct = 0.56 * saturate(sunward) * (1.2 - 0.2 * sunward);
    vec3 ambient = (0.8 * get_ambient_light(normal) + SAIL_BOUNCE) * LIGHT.diffuse;
    float sun = 0.15 + 0.85 * sample_shadow(shadow_coord);
    return albedo * (ambient + SUNLIGHT * sun * (direct + transmitted * vec3(1.0, 0.89, 0.70)));
}
