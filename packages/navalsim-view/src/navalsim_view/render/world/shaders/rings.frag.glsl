in vec4 tint;
in float across;
out vec4 colour;

void main() { colour = vec4(tint.rgb, 1.0) * tint.a * max(1.0 - abs(across), 0.0); }
