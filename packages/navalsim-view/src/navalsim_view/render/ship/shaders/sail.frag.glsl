// Sails. Occlusion-faded fragments are discarded in the opaque pass, and blended when FADED is set.
#include "fragment_lighting.glsl"
#include "smoke_occlusion.glsl"

uniform sampler2DArray sail_detail_map;  // see ship/builders/sails.py
uniform sampler2DArray sail_decal_map;   // see ship/damage/sail_decals.py

in vec3 normal;
in vec2 uv, light, decal_uv;
in float fade;
flat in vec4 tangent_layer;
flat in vec3 tearing;
out vec4 out_colour;

const vec3 FLAX = vec3(0.85, 0.82, 0.755);
const float MIN_OPACITY = 0.2, EDGE_OPACITY = 0.6;  // of a fully faded sail, and of its edges, which show its trim
const float HOLE_THRESHOLD = 0.72;        // fragments are discarded where `sail_decal_map` exceeds this

void main() {
    vec4 detail = texture(sail_detail_map, vec3(uv, tangent_layer.w));
    vec2 decal = textureLod(sail_decal_map, vec3(decal_uv, tearing.x), 0.0).rg;
    float hole = max(decal.r + tearing.y, decal.g * tearing.z);
    if (hole > HOLE_THRESHOLD || (fade > 0.0) != bool(FADED)) discard;

    vec3 n = normalize(normal - tangent_layer.xyz * (detail.g - 0.5) + vec3(0.0, 0.0, detail.b - 0.5));
    n = gl_FrontFacing ? n : -n;
    vec3 albedo = to_linear(FLAX * detail.r) * (1.0 - 0.62 * smooth_ramp(HOLE_THRESHOLD - 0.16, HOLE_THRESHOLD, hole));
    albedo *= gl_FrontFacing ? light.x : light.y;
    out_colour = to_output_colour(shade_cloth(albedo, n, 0.66 * detail.a));
#if FADED
    vec2 to_edge = min(uv, 1.0 - uv) / fwidth(uv);  // in pixels
    float min_opacity = mix(EDGE_OPACITY, MIN_OPACITY, smooth_ramp(0.5, 2.0, min(to_edge.x, to_edge.y)));
    out_colour *= mix(1.0, min_opacity, fade) * get_smoke_transmittance();
#endif
}
