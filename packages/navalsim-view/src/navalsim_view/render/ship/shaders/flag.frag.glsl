// Placeholder ensigns that differ in pattern as well as colour: the Crown's lozenge and the Cabal's bend.
#include "fragment_lighting.glsl"

in vec3 normal;
in vec2 uv;
flat in float design;  // the side index, or 2 for the white flag
out vec4 out_colour;

const vec3 RED = vec3(0.62, 0.14, 0.15), WHITE = vec3(0.95, 0.94, 0.91);
const vec3 BLACK = vec3(0.10, 0.10, 0.12), GOLD = vec3(0.84, 0.65, 0.22);

float step_antialiased(float value, float limit) { return saturate(0.5 + (limit - value) / (fwidth(value) + 1e-5)); }

void main() {
    vec3 crown = mix(RED, WHITE, step_antialiased(abs(uv.x - 0.5) * 1.4 + abs(uv.y - 0.5), 0.38));
    vec3 cabal = mix(BLACK, GOLD, step_antialiased(abs(uv.x - uv.y), 0.22));
    vec3 albedo = design < 0.5 ? crown : design < 1.5 ? cabal : WHITE;
    vec3 n = normalize(normal);
    n = faceforward(n, -to_camera, n);
    out_colour = to_output_colour(shade_cloth(to_linear(albedo), n, 0.7));
}
