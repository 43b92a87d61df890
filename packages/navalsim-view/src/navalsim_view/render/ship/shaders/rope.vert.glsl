// A rope as a camera-facing ribbon. One thinner than a pixel is drawn a pixel wide, with less opacity.
#include "pose.glsl"
#include "lighting.glsl"

uniform float length_m;  // of the hull

in vec3 in_position, in_stow, in_far_position, in_far_stow;
in vec4 in_joint, in_far_joint, in_ribbon;
in vec3 in_breakage;

out vec4 colour;
out vec2 edge;  // pixels from the centre line, and the half-width in pixels

const vec3 TAR = vec3(0.022, 0.018, 0.015);
const vec3 HEMP = vec3(0.17, 0.125, 0.075);
const float HITS_PER_M2 = 0.036;  // times the square of the hull length: the rig hits that break every rope
const float STREAMING_WIND_KN = 30.0;

// Returns the offset from its fixed end of a point on a rope that hangs and trails downwind.
vec3 get_trailing_offset(float fraction, float hanging_m) {
    vec3 downwind = -vec3(sin(in_ship.z), cos(in_ship.z), 0.0), lateral = vec3(-downwind.y, downwind.x, 0.0);
    float wind_factor = (0.1 + min(in_ship.w / STREAMING_WIND_KN, 1.0)) * (0.35 + 0.65 * fraction);
    float phase = 3.2 * fraction - 1.9 * frame.time_s + 40.0 * in_breakage.y;
    vec3 direction = vec3(0.0, 0.0, -1.0) + wind_factor * (downwind + 0.24 * (lateral + 0.6 * downwind) * sin(phase));
    return fraction * hanging_m * normalize(direction);
}

// Returns the point at `fraction` along the rope. Running rigging sags, and hangs once it has `parted`.
vec3 get_rope_point(vec3 start, vec3 end, float fraction, float parted) {
    float span_m = distance(start, end);
    vec3 intact = mix(start, end, fraction);
    intact.z -= (1.0 - in_ribbon.y) * span_m * fraction * (1.0 - fraction) * (0.04 + 0.16 * SLACK + 0.35 * ABANDONED);
    float hanging_m = min(0.5 * span_m + 2.0, 0.55 * start.z);
#ifdef WRECKED
    hanging_m = min(0.5 * distance(in_position, in_far_position) + 2.0, 0.55 * start.z);  // from the unstretched span
#endif
    return mix(intact, start + get_trailing_offset(fraction, hanging_m), parted);
}

#ifdef WRECKED
// Transforms one end of a rope. A fallen mast's shrouds have torn from the side, and lie bunched along the mast.
vec3 apply_fall_to_end(vec3 p, vec4 joint) {
    if (get_group(joint) == 0) p.x *= 1.0 - 0.65 * smooth_ramp(0.3, 1.0, get_fall(joint).down);
    return apply_fall(p, joint);
}

// A rope between two pieces that separate parts, and hangs from the end that still stands.
// Ropes on the wreck's side stay attached until it is cut away. Returns the rope's opacity.
float apply_wreck(inout vec3 start, inout vec3 end, inout float parted) {
    Fall near = get_fall(get_group(in_joint) == JIB ? 0 : get_piece(in_joint)), far = get_fall(int(in_breakage.z));
    start = apply_fall_to_end(start, in_joint);
    end = apply_fall_to_end(end, in_far_joint);
    if (near.body == far.body) {
        parted *= 1.0 - near.landed;
        return step(near.sunk_m, 100.0);
    }
    float snapped = smooth_ramp(0.3, 0.6, max(near.down, far.down));
    bool is_segment = get_piece(in_joint) == get_piece(in_far_joint);
    if (is_segment || (near.down > 0.0 && far.down > 0.0)) return 1.0 - snapped;

    if (near.down > 0.0) {
        vec3 standing = end;
        end = start;
        start = standing;
    }
    Fall fallen = near;
    if (far.down > 0.0) fallen = far;
    bool on_hull = get_piece(in_joint) == 0 || get_piece(in_far_joint) == 0;
    if (on_hull && fallen.side * start.x > 1.0) {
        parted = fallen.adrift;
        return 1.0 - fallen.adrift;
    }
    parted = max(parted, snapped);
    return on_hull ? 1.0 - snapped : 1.0;
}
#endif

void main() {
    vec3 start = apply_joint(in_position, in_stow, in_joint);
    vec3 end = apply_joint(in_far_position, in_far_stow, in_far_joint);
    float parted = smooth_ramp(0.0, 1.0, SHOT_HOLES - floor(in_breakage.y * HITS_PER_M2 * length_m * length_m));
    float opacity = mix(1.0, LOD_WEIGHT, in_breakage.x);
#ifdef WRECKED
    opacity *= apply_wreck(start, end, parted);
#endif
    vec3 position = get_rope_point(start, end, in_ribbon.z, parted), world = to_world(position);
    vec3 tangent = rotate_to_world(get_rope_point(start, end, in_ribbon.z + 0.05, parted) - position);
    vec3 ray = world - frame.camera_position;
    float metres_per_pixel = max(dot(ray, frame.camera_forward), frame.near_m) / frame.focal_pixels;
    // A parted rope is widened, so that it is visible from the chase camera.
    float pixels = max(in_ribbon.x / metres_per_pixel, parted * min(0.17 / metres_per_pixel, 1.1));
    float half_width = 0.5 * max(pixels, 1.0) + 0.5;
    vec3 lateral = normalize(cross(tangent, ray) + 1e-6);

    colour = vec4(to_display_colour(mix(HEMP, TAR, max(in_ribbon.y, 0.7 * parted)) * LIGHT.diffuse, world),
        min(1.35 * pixels, 1.0) * opacity);
    edge = vec2(in_ribbon.w * half_width, half_width);
    gl_Position = frame.view_projection * vec4(world + lateral * edge.x * metres_per_pixel, 1.0);
#ifdef WRECKED
    if (opacity == 0.0) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
#endif
}
