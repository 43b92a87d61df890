#include "frame_uniforms.glsl"
uniform sampler2D sky_map;
in vec3 ray;
out vec4 colour;

void main() {
    colour = texture(sky_map, vec2(atan(ray.x, ray.y) / TAU, sqrt(max(normalize(ray).z, 0.0))));
}
