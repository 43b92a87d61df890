// Signal flags are translucent, so their brightness is the same whether lit from the front or the back.
#include "fragment_lighting.glsl"

uniform sampler2DArray signal_flag_map;  // see ship/flags/signal_flags.py

in vec3 flag_uv;
in float shade;
out vec4 out_colour;

#define DAYLIGHT (SKYLIGHT + 0.42 * SUNLIGHT)
const vec3 STAFF = vec3(0.02);

void main() {
    out_colour = to_output_colour(max(to_linear(texture(signal_flag_map, flag_uv).rgb) * shade * DAYLIGHT,
        STAFF * step(shade, 0.0)));
}
