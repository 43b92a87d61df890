// Sails: blends the morph targets of ship/builders/sails.py, and adds flutter to slack canvas.
#include "pose.glsl"
#include "vertex_lighting.glsl"
#include "occlusion_fade.glsl"

uniform sampler2D clearance_map;  // see ship/model/sail_clearance.py

in vec3 in_position, in_stow, in_extent;
in vec4 in_joint, in_full, in_aback, in_surface;

out vec3 normal;
out vec2 uv;
out float fade;  // above 0 where the sail is blended
out vec2 light;  // the fractions of light that reach the front and back faces
flat out vec4 tangent_layer;  // the world-space tangent across the sail, and its texture layer
out vec2 decal_uv;  // coordinates in `sail_decal_map`
flat out vec3 tearing;  // that texture's layer, the growth of holes, and the opening of tears

invariant gl_Position;  // two programs draw a faded sail, and their depths must match

const float FADE_THRESHOLD = 0.03;  // a sail is opaque at or below this fade
const int CELLS = 12, CLEARANCE_STEPS = 13;
const float CLEARANCE_STEP = radians(6.5), TILES = 4.0, GAFF = 2.0;

// Returns the minimum and maximum belly depth that the standing rigging allows at this vertex.
vec2 get_clearance_m() {
    float steps = clamp(select_for_group(in_swing, in_joint) / CLEARANCE_STEP + CLEARANCE_STEPS, 0.0,
        2 * CLEARANCE_STEPS - 0.001);
    ivec2 vertex = ivec2(in_surface.xy * CELLS + 0.5) + ivec2(0, (CELLS + 1) * int(in_extent.z));
    vec4 limits = texelFetch(clearance_map, ivec2(2 * CLEARANCE_STEPS * vertex.x + int(steps), vertex.y), 0);
    return mix(limits.xy, limits.zw, fract(steps));
}

#ifdef WRECKED
// Fallen canvas hangs from the rail over the guns, and lies in wet folds on the sea.
void drape_fallen_sail(inout vec3 point, inout vec3 facing, float spread) {
    Fall fall = get_fall(in_joint);
    if (fall.down == 0.0) return;
    if (get_group(in_joint) == JIB) {
        vec3 dragged = (pieces[get_piece(in_joint)] * vec4(in_position, 1.0)).xyz - in_position;
        point += dragged * (1.0 - in_surface.y) * spread;
        return;
    }
    point = apply_fall(point, in_joint);
    facing = rotate_with_piece(facing, in_joint);
    vec2 phase = mat2(14.0, 4.0, 2.5, -3.0) * in_surface.xy
        + 1.8 * sin(vec2(4.0, 7.0) * in_surface.yx + 2.0 * in_extent.z) + in_extent.z;
    vec2 rail = get_rail_offset(point, fall);
    float hung = smooth_ramp(5.5, 0.5, rail.x), sea_m = get_float_height_m(point, fall);
    float rest_height_m = mix(sea_m, max(rail.y + 0.3, sea_m), hung) + dot(vec2(0.17, 0.22), sin(phase)) + 0.02;
    float sagged = fall.landed * spread * smooth_ramp(0.0, 0.2, in_surface.y);
    point.z = mix(point.z, rest_height_m, sagged);
    vec3 folded = vec3(0.55 * cos(phase), 1.0);
    folded.x += fall.side * hung * (1.0 - hung) * rail.y;
    facing = mix(facing, folded * sign(facing.z), fall.landed);
}
#endif

void main() {
    float square = float(in_surface.w < GAFF);
    vec3 flat_normal = vec3(square - 1.0, square, 0.0);
    // On a ship that has struck, the brails are slack and the gaskets are not tied.
    float furled = get_furl_fraction(in_joint) * (1.0 - 0.3 * ABANDONED * float(in_surface.w == GAFF));
    float spread = 1.0 - furled;
    float fill = select_for_group(in_fill, in_joint) * spread * spread;
    float damage = max(RIG_DAMAGE, ABANDONED), wetness = 0.0;
#ifdef WRECKED
    fill *= smooth_ramp(0.5, 0.1, get_fall(in_joint).down);
    wetness = get_fall(in_joint).landed;
    damage = mix(damage, 0.75, smooth_ramp(0.3, 1.0, get_fall(in_joint).down));
#endif
    vec4 belly = in_full * max(fill, 0.0) + in_aback * max(-fill, 0.0);

    // Folds travel aft through slack canvas. A full sail only oscillates slightly.
    float slack = (1.0 - fill * fill) * (1.0 - 0.9 * wetness);
    vec2 point = in_surface.xy;
    float local_time_s = frame.time_s + 1.7 * in_extent.z + 2.3 * SHIP_INDEX;
    vec2 phase = vec2(11.0, 17.0) * point.x + vec2(6.0, -4.0) * point.y - vec2(5.3, 8.1) * local_time_s;
    vec2 amplitudes = vec2(0.05, 0.024) * in_surface.z * (0.03 + slack) * min(2.0 * spread, 1.0);
    float out_m = belly.w * (1.0 + 0.04 * sin(1.1 * local_time_s))
        + in_extent.x * dot(amplitudes, sin(phase) + 1.1 * square);
    vec2 limits_m = get_clearance_m();
    out_m = mix(out_m, max(min(out_m, limits_m.y), limits_m.x), spread * spread);
    vec3 across = flat_normal.yxz;
    vec3 facing = flat_normal + belly.xyz - across * dot(amplitudes * vec2(11.0, 17.0), cos(phase));
    facing.z += dot(amplitudes * vec2(6.0, -4.0), cos(phase));

    // A half-furled sail hangs in loops between its buntlines.
    float festoon = furled * spread * point.y * abs(sin(3.0 * PI * point.x));
    vec3 rest = in_position + in_stow * furled + flat_normal * (out_m + 0.2 * in_extent.y * festoon);
    rest.z -= 0.45 * in_extent.y * festoon;

    // On a ship that has struck, furled square sails hang from their yards in bights.
    float bight = abs(sin(7.0 * point.x + 2.2 * in_extent.z))
        * (0.55 + 0.45 * sin(4.0 * point.x + 5.1 * in_extent.z + SHIP_INDEX));
    float loose = ABANDONED * furled * square * point.y * (0.08 + 0.42 * bight);
    rest += loose * in_extent.y * vec3(0.0, 0.25 + 0.08 * sin(0.4 * phase.x), -1.0);
    rest.x -= 0.7 * ABANDONED * furled * square * in_stow.x;

    vec2 rotation = get_joint_rotation(in_joint);
    rest = rotate_about_joint(rest, in_joint, rotation);
    facing = rotate_z(facing, rotation);
#ifdef WRECKED
    drape_fallen_sail(rest, facing, spread);
#endif
    vec3 world = to_world(rest);
    normal = rotate_to_world(facing);
    uv = point;

    // Ambient occlusion is greater on the concave face, for any sun direction. This makes the trim legible:
    // a full sail is dark under its head, one aback is dull and creased, and one shivering is striped.
    float hollow = in_surface.z * in_surface.z * (0.75 - 0.55 * point.y) * abs(fill);
    float crease = square * max(-fill, 0.0) * (0.38 + 0.45 * smooth_ramp(0.36, 0.05, abs(point.x - 0.5)));
    vec2 folds = slack * in_surface.z * (0.36 + vec2(-0.36, 0.36) * sin(phase.x));
    light = (1.0 - folds) * (1.0 - vec2(step(fill, 0.0), step(0.0, fill)) * hollow) * (1.0 - crease);
    tangent_layer = vec4(rotate_to_world(rotate_z(across, rotation)), in_surface.w);
    light_vertex(world, normalize(normal) * sign(dot(normal, frame.sun)));
    // Soot.
    light *= 1.0 - HULL_DAMAGE * (0.16 + 0.24 * point.y) * (1.0 + 0.6 * sin(9.0 * point.x + 3.0 * in_extent.z));
    decal_uv = (vec2(mod(in_extent.z, TILES), floor(in_extent.z / TILES)) + 0.004 + 0.992 * point) / TILES;
    light *= 1.0 - 0.4 * wetness * smooth_ramp(2.5, 0.3, world.z);
    tearing = vec3(SHIP_INDEX, 0.08 * damage + min(0.1 * get_pixel_size_m(), 0.08), 0.55 + 0.6 * damage);
    fade = (get_occlusion_fade(world) - FADE_THRESHOLD) / (1.0 - FADE_THRESHOLD);
    gl_Position = frame.view_projection * vec4(world, 1.0);
#if FADED
    gl_ClipDistance[0] = fade + 0.01;  // clips fragments that would only be discarded
#endif
}
