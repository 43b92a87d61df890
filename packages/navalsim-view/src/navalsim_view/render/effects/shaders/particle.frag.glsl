#include "frame_uniforms.glsl"
#include "noise.glsl"
uniform sampler2D depth_map;

in vec2 offset;
in vec2 noise_uv;
in vec3 shaded;
in vec3 sunlit;
flat in vec4 shape;
flat in vec4 sun_directions;
flat in vec2 material;
layout(location = 0) out vec4 colour;
layout(location = 1) out vec4 out_depth;

void main() {
    vec4 billow = texture(billow_map, noise_uv);
    float roundness = 1.0 - dot(offset, offset);
    float noise = billow.r + material.y * (billow.g - 0.5) * 1.1;  // spray breaks into jets
    float thickness = roundness + (noise - 0.82) * 1.05;
    float coverage = saturate(thickness * shape.y) * saturate(roundness * 4.0);
    coverage *= coverage * (3.0 - 2.0 * coverage) * shape.x;

#if !REFLECTED
    // Soft particles: fade where a hull, a sail or the sea intersects the quad.
    float depth = texelFetch(depth_map, ivec2(gl_FragCoord.xy * SMOKE_TEXEL_PIXELS), 0).r;
    float scene_depth_m = frame.near_m / (1.0 - depth * (1.0 - frame.near_m / frame.far_m));
    coverage *= saturate((scene_depth_m - shape.z) / shape.w + 0.7 * thickness);
#endif

    float sun_weight = 0.45 + 0.7 * dot(offset, sun_directions.xy);
    sun_weight += 0.8 * (noise - 0.55) - 0.24 * shape.y * dot(billow.gb - 0.5, sun_directions.zw);
    sun_weight = mix(sun_weight, thickness * 2.2 - 0.5 - 0.5 * offset.y, material.x);
    // A soft flame is almost purely additive, so it occludes little.
    colour = vec4(mix(shaded, sunlit, saturate(sun_weight)), 1.0 - material.x * saturate(1.4 - 0.75 * shape.y))
        * coverage;
    out_depth = vec4(shape.z * colour.a, colour.a, 0.0, colour.a);
}
