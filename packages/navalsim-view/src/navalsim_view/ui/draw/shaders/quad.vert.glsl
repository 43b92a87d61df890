// One quad of the HUD or a menu. Lengths are in pixels, with y down. draw_list.py packs the inputs.

uniform vec2 size;

in vec4 in_rect; // centre and half size, relative to its group
in float in_angle;
in float in_kind;
in vec4 in_shape;
in vec4 in_colour;
in vec4 in_transform; // the group's origin, rotation and opacity

out vec2 local;
flat out vec3 extent; // half size, and kind
flat out vec4 shape;
flat out vec4 colour;

vec2 rotate_point(vec2 point, float angle) {
    return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * point;
}

void main() {
    // A box or an arc needs padding for its antialiased edge. An atlas region includes its own.
    float padding = in_kind == 0.0 ? 1.0 + in_shape.z : in_kind - 1.0;
    local = (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0) * (in_rect.zw + padding);
    extent = vec3(in_rect.zw, in_kind);
    shape = in_shape;
    colour = vec4(in_colour.rgb, in_colour.a * in_transform.w);

    vec2 pixel = in_transform.xy + rotate_point(in_rect.xy + rotate_point(local, in_angle), in_transform.z);
    gl_Position = vec4((pixel / size * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
