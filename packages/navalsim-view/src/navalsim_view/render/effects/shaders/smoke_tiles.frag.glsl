// Outputs 1 if any smoke overlaps a tile. Each bilinear sample covers four texels.
#include "smoke_occlusion.glsl"
out float has_smoke;

void main() {
    vec2 size = vec2(textureSize(smoke_map, 0)), tile = size / vec2(COLUMNS, ROWS);
    vec2 from = floor(floor(gl_FragCoord.xy) * tile), to = from + tile + 2.0;
    float light = 0.0;
    for (float y = from.y; y < to.y; y += 2.0) {
        for (float x = from.x; x < to.x; x += 2.0) light += textureLod(smoke_map, vec2(x, y) / size, 0.0).r;
    }
    has_smoke = sign(light);
}
