// The Gerstner swell of interpolation/swell.py.
#include "frame_uniforms.glsl"

// Returns the displacement of the water at `rest_position`, and writes its `slope`.
// Waves that are too short for a mesh of `spacing_m` are omitted.
vec3 get_swell_offset(vec2 rest_position, float spacing_m, out vec2 slope) {
    vec3 offset = vec3(0.0);
    slope = vec2(0.0);
    for (int i = 0; i < int(frame.wave_count); i++) {
        vec4 wave = frame.swell[i];
        float wave_number = length(wave.xy);
        float amplitude = wave.z * smooth_ramp(2.4, 1.2, wave_number * spacing_m);
        float phase = dot(wave.xy, rest_position) + wave.w;
        vec2 wave_slope = -wave.xy * amplitude * sin(phase);
        offset += vec3(wave_slope / wave_number, amplitude * cos(phase));
        slope += wave_slope;
    }
    return offset;
}

// Returns the water's height at `point`.
float get_swell_height(vec2 point) {
    vec2 slope;
    return get_swell_offset(point - get_swell_offset(point, 0.0, slope).xy, 0.0, slope).z;
}
