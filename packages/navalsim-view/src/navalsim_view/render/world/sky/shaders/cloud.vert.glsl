// Billboards a cloud. The row holds its camera-relative position, size, shape index and opacity.
#include "quad_batch.glsl"
#include "cloud.glsl"

out vec2 uv;
flat out vec4 shaded;   // the display colour in shadow, and the opacity
flat out vec4 sunlit;   // the display colour in sunlight, and the weight of lighting from the right
flat out vec2 atmosphere;  // angular proximity to the sun, and the air's transmittance

const float BASE_M = 850.0, EARTH_RADIUS_M = 6371000.0;

void main() {
    float range_m = length(in_row0.xy), shape = in_row0.w;
    vec2 away = in_row0.xy / range_m, right = vec2(away.y, -away.x);
    vec2 quad_uv = get_corner() * vec2(get_corner().y > 0.0 ? 0.55 : 0.9, 1.0);  // no cloud fills its upper corners
    vec2 offset_m = 1000.0 * in_row0.z * to_cloud_space(quad_uv);
    vec3 ray = vec3(in_row0.xy + right * offset_m.x, BASE_M - range_m * range_m / (2.0 * EARTH_RADIUS_M) + offset_m.y);
    gl_Position = frame.view_projection * vec4(ray + vec3(frame.camera_position.xy, 0.0), 1.0);
    gl_Position.z = 0.0;

    uv = (vec2(int(shape) % ATLAS_COLUMNS, int(shape) / ATLAS_COLUMNS) + 0.5 + 0.5 * quad_uv) / float(ATLAS_COLUMNS);
    float sunward = 1.0 / (6.0 - 5.0 * dot(normalize(vec3(in_row0.xy, BASE_M)), frame.sun));
    vec3 shade = (vec3(0.27, 0.33, 0.45) * LIGHT.diffuse * sqrt(LIGHT.diffuse) + 0.12 * sunward * LIGHT.direct);
    shade *= 1.0 - 0.6 * LIGHT.overcast;
    shaded = vec4(tone_map(shade), in_row1.x);
    sunlit.rgb = tone_map(shade + SUNLIGHT * (0.58 - 0.3 * sunward));
    sunlit.a = 0.5 + 0.5 * dot(normalize(frame.sun.xy), right);
    atmosphere = vec2(sunward, min(1.3 * exp(-range_m / 36000.0), 1.0) * saturate(3.0 * in_row1.x));
}
