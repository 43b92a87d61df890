// The vertex inputs of `QuadBatch` in quad_batch.py.
in vec4 in_row0;
in vec4 in_row1;

int get_quad_index() { return gl_VertexID >> 2; }
vec2 get_corner() { return vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1) * 2.0 - 1.0; }

const vec4 CLIPPED_POSITION = vec4(2.0, 2.0, 2.0, 1.0);
