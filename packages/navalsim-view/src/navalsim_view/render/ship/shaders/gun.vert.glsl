// One gun with its carriage and its port lid. ship/guns.py describes the attributes.
#include "pose.glsl"
#include "vertex_lighting.glsl"
#include "gun_animation.glsl"

uniform float blend;

in vec3 in_position, in_normal, in_colour, in_part;
in vec4 in_port, in_facing, in_size, in_gun;

out vec3 normal, colour;

const float LID_OPEN_ANGLE = 2.15;

void main() {
    vec2 animation = animate_gun(in_gun, blend, frame.time_s);
    float width_m = in_size.x, length_m = in_size.y, carriage_m = in_size.z, bore_m = in_size.w;
    float inboard_m = (1.0 - in_part.z) * (1.0 - animation.x) * 0.42 * length_m;
    vec3 barrel = in_position * vec3(length_m, bore_m, bore_m);
    vec3 carriage = in_position * vec3(length_m, 1.5 * bore_m, carriage_m) * in_port.w;

    // The lid is hinged at the top of its port, and follows the tumblehome when closed.
    // The fraction of lids that hang by one hinge grows with `HULL_DAMAGE`.
    float threshold = fract(0.731 * in_port.y * (in_port.y + 61.0) + 1.37 * in_port.z + 0.3 * in_port.x
        + 0.41 * SHIP_INDEX);
    float broken = smooth_ramp(0.0, 0.06, 0.42 * HULL_DAMAGE + 0.2 * ABANDONED - threshold - 0.04);
    float angle = in_facing.z + mix(LID_OPEN_ANGLE * animation.y, 0.3, broken);
    vec2 drop_rotation = vec2(cos(0.95 * broken), -sin(0.95 * broken));
    vec3 lid_point = in_position + vec3(0.0, 0.53, 0.0);
    lid_point.yz = rotate_z(lid_point.yzx, drop_rotation).xy - vec2(0.53, 0.35 * broken);
    mat3 hinge_rotation = mat3(cos(angle), 0.0, sin(angle), 0.0, 1.0, 0.0, -sin(angle), 0.0, cos(angle));
    vec3 hinge = vec3(0.07 - 0.45 * width_m * sin(in_facing.z), 0.0, 0.45 * width_m);
    vec3 lid = hinge + hinge_rotation * (lid_point * width_m * in_facing.w);

    vec3 local = (in_part.x * barrel + in_part.y * carriage + in_part.z * lid) * LOD_WEIGHT;
    local.x -= inboard_m;
    vec3 world = to_world(in_port.xyz + rotate_z(local, in_facing.xy));
    normal = rotate_to_world(rotate_z(mix(in_normal, hinge_rotation * in_normal, in_part.z), in_facing.xy));
    light_vertex(world, normal);
    colour = in_colour;
    gl_Position = frame.view_projection * vec4(world, 1.0);
}
