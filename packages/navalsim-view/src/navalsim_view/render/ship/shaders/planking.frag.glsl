// Hull planking, with livery, copper sheathing and damage decals.
#include "fragment_lighting.glsl"

uniform sampler2DArray livery_map;  // one layer per side
uniform sampler2DArray hull_decal_map;   // see ship/damage/hull_decals.py

in vec3 normal, colour;
in vec2 uv;
in vec4 decal_coord;
flat in vec3 layers;
out vec4 out_colour;

const vec3 COPPER = vec3(0.46, 0.28, 0.18);
const vec3 SPLINTERS = vec3(0.49, 0.455, 0.41), SOOT = vec3(0.15, 0.145, 0.14);
const float COPPERED_M = 0.55;

void main() {
    vec4 livery = texture(livery_map, vec3(uv, layers.x));
    if (livery.a < 0.3) discard;
    vec3 n = normalize(normal);
    vec3 albedo = livery.rgb * colour;

    float coppered = saturate((COPPERED_M - decal_coord.w) * 12.0) * step(n.z, 0.8);
    albedo = mix(albedo, COPPER * (0.62 + 0.38 * saturate(decal_coord.w * 2.0 + 0.4)), coppered);

    float up = 0.5 * (clamp(decal_coord.y, 0.0, 0.99) + step(0.0, decal_coord.z));
    vec4 decal = textureLod(hull_decal_map, vec3(decal_coord.x, up, layers.y), 0.0) * step(uv.y, 0.5);
    float fibre = fract(43.7 * fract(0.37 * floor(32.0 * decal_coord.w)) * fract(0.11 * floor(32.0 * decal_coord.w)))
        - 0.5;
    albedo = mix(albedo, SOOT, max(layers.z * decal.b, 0.75 * decal.a));
    albedo = mix(albedo, SPLINTERS * (0.85 + 0.45 * fibre), smooth_ramp(0.25, 0.42, decal.g + 0.25 * fibre));
    float hole = smooth_ramp(0.42, 0.52, decal.r + 0.14 * fibre);

    out_colour = to_output_colour(shade_solid(to_linear(albedo), n) * (1.0 - 0.97 * hole));
}
