#include "frame_uniforms.glsl"
#include "noise.glsl"
in vec2 point;
in float across_m;
in float half_width_m;
in float age_s;
in float speed_ms;
flat in vec2 hull_m;
flat in int from_bow;
out vec4 wake;

void main() {
    float speed_factor = smooth_ramp(0.2, 4.6, speed_ms);
    float noise = texture(noise_map, point / 70.0).b - 0.5;
    float lateral_fraction = abs(across_m) / half_width_m;
    float remaining = saturate(1.0 - age_s / WAKE_S);

    if (from_bow == 1) {
        float run_m = speed_ms * age_s;
        float fade = saturate(1.0 - run_m / (2.2 * hull_m.x)) * saturate(2.0 * remaining - 1.0) * speed_factor;
        float arm = smooth_ramp(1.0, 0.82, lateral_fraction) * smooth_ramp(0.42, 0.8, lateral_fraction);
        float slant_m = abs(across_m) * 1.25 - run_m * 0.72;
        float feather = 0.5 + 0.5 * sin(slant_m * 36.0 / hull_m.x + noise * 5.0);
        float crest = arm * feather * fade;
        wake = vec4(crest * fade * (0.75 + 1.5 * noise), 0.4 * crest * fade, 0.0, crest);
    } else {
        lateral_fraction += noise * 0.8 * lateral_fraction;
        float churned = smooth_ramp(0.95, 0.45, lateral_fraction)
            * smooth_ramp(1.0, 0.85, abs(across_m) / half_width_m);
        float streaks = 0.8 + 0.2 * cos(lateral_fraction * 11.0) + noise * 1.5;
        float foam = (0.26 + 0.17 * remaining + 0.45 / (1.0 + age_s * 0.3)) * sqrt(remaining) * streaks;
        wake = vec4(foam, remaining * sqrt(remaining) * (0.8 + noise), 0.0, 0.0) * churned * speed_factor;
    }
}
