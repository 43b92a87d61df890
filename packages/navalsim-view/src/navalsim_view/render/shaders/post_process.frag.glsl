// Upscales the scene to the target, and applies a slight vignette.
uniform sampler2D scene_map;
in vec2 uv;
out vec4 colour;

void main() {
    vec2 off_centre = uv - 0.5;
    float corner = dot(off_centre, off_centre);
    colour = vec4(texture(scene_map, uv).rgb * (1.0 - 0.55 * corner * corner), 1.0);
}
