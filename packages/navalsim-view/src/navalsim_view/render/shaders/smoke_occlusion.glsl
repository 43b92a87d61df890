// Occlusion by the smoke and spray buffer, for geometry that is too thin to write depth and is drawn after it.
#include "frame_uniforms.glsl"
uniform sampler2D smoke_map;    // premultiplied colour, and coverage
uniform sampler2D smoke_depth_map;  // view depth in metres times coverage, and coverage

// Returns the fraction of this fragment that is visible through the smoke in front of it.
float get_smoke_transmittance() {
    vec2 smoke = texture(smoke_depth_map, gl_FragCoord.xy / frame.viewport).rg;
    float coverage = smoke.g, behind_m = 1.0 / gl_FragCoord.w - smoke.r / max(coverage, 0.01);
    return 1.0 - coverage * saturate(0.5 + behind_m / 8.0);
}
