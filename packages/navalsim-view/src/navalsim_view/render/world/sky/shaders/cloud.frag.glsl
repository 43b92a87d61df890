#include "frame_uniforms.glsl"
uniform sampler2D cloud_map;
in vec2 uv;
flat in vec4 shaded;
flat in vec4 sunlit;
flat in vec2 atmosphere;
out vec4 colour;

void main() {
    vec4 cloud = texture(cloud_map, uv);
    // A cloud dissolves from its edge inwards, and transmits sunlight where it is thin.
    float opacity = shaded.a, depth = cloud.a - (1.0 - opacity), thin = saturate(1.0 - 2.5 * depth);
    float coverage = min(cloud.r, saturate(depth * 10.0 + opacity)) * atmosphere.y;
    float dark = saturate(1.0 - mix(cloud.g, cloud.b, sunlit.a) - 2.0 * thin * thin * atmosphere.x);
    colour = vec4(mix(sunlit.rgb, shaded.rgb, dark * dark * (0.6 + 0.4 * dark)), 1.0) * coverage;
}
