// Splits the frame into tiles of two triangles each, and collapses those that contain no smoke.
uniform sampler2D tile_map;
out vec2 uv;

void main() {
    ivec2 tile = ivec2(gl_VertexID / 6 % COLUMNS, gl_VertexID / 6 / COLUMNS);
    int corner = gl_VertexID % 3 + gl_VertexID / 3 % 2;
    uv = vec2(tile + ivec2(corner & 1, corner >> 1)) / vec2(COLUMNS, ROWS);
    gl_Position = vec4((uv * 2.0 - 1.0) * texelFetch(tile_map, tile, 0).r, 0.0, 1.0);
}
