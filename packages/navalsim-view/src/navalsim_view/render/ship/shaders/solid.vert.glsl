// Hull, spars and fittings.
#include "pose.glsl"
#include "vertex_lighting.glsl"

uniform vec3 hull_m;  // length, beam and height of the taffrail

in vec3 in_position, in_radial, in_normal, in_colour, in_stow;
in vec2 in_uv;
in float in_near_only;
in vec4 in_joint;

out vec3 normal, colour;
out vec2 uv;
// Coordinates in one side's decal map, x (whose sign selects the side), and height above the water.
out vec4 decal_coord;
flat out vec3 layers;  // the layers of the livery and the decals, and the amount of grime

// The minimum radius of a spar. Multisampling can resolve a thinner one.
const float MIN_RADIUS_PIXELS = DETAIL == 0 ? 0.5 : 0.28;
const vec3 DISTANT_SPAR = vec3(0.42, 0.40, 0.38);

void main() {
    // At long range, details shrink to nothing, and spars keep a minimum thickness to avoid aliasing.
    float thickness = mix(max(1.0, MIN_RADIUS_PIXELS * get_pixel_size_m() / max(length(in_radial), 0.01)), LOD_WEIGHT,
        in_near_only);
    vec3 rest = in_position + in_radial * (thickness - 1.0) + in_stow * get_furl_fraction(in_joint);
    vec2 rotation = get_joint_rotation(in_joint);
    vec3 position = rotate_about_joint(rest, in_joint, rotation), facing = rotate_z(in_normal, rotation);
#ifdef WRECKED
    // Buoyancy is applied to a spar's axis, so that its section stays round.
    vec3 radial = rotate_z(in_radial, rotation) * thickness;
    position = apply_fall(position - radial, in_joint) + rotate_with_piece(radial, in_joint);
    facing = rotate_with_piece(facing, in_joint);
#endif
    vec3 world = to_world(position);
    normal = rotate_to_world(facing);
    light_vertex(world, normal);
    // A thickened spar is lightened to compensate.
    float thickening = (1.0 - in_near_only) * step(0.01, length(in_radial)) * (1.0 - 1.0 / max(thickness, 1.0));
    colour = mix(in_colour, max(in_colour, DISTANT_SPAR), thickening);
    colour *= 1.0 - vec3(0.22, 0.21, 0.19) * HULL_DAMAGE;  // powder smoke dulls all the paint and gilding
    uv = in_uv;
    layers = vec3(SIDE, SHIP_INDEX, 0.75 * HULL_DAMAGE + 0.15 * ABANDONED);

    // Must match `unwrap_points` and `SPANS` in ship/damage/hull_decals.py.
    float toward_end = 2.0 * rest.y / hull_m.x;
    float around_m = rest.y + toward_end * toward_end * toward_end * (0.5 * hull_m.y - abs(rest.x));
    decal_coord = vec4(0.5 + around_m / (1.15 * (hull_m.x + hull_m.y)), rest.z / (1.25 * hull_m.z), rest.xz);
    gl_Position = frame.view_projection * vec4(world, 1.0);
}
