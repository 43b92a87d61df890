// Outputs the fraction of smoke to remove. It applies to the accumulated smoke, regardless of particle count.
#include "frame_uniforms.glsl"
in vec2 offset;
layout(location = 0) out vec4 colour;
layout(location = 1) out vec4 out_depth;

void main() { colour = out_depth = vec4(0.66 * smooth_ramp(1.0, 0.55, length(offset))); }
