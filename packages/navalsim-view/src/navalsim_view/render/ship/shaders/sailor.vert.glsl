// Positions and animates one sailor from a slot and its progress. The modules of ship/crew describe the attributes.
#include "pose.glsl"
#include "vertex_lighting.glsl"
#include "gun_animation.glsl"

uniform float figure_scale;    // 1, or less as the figure fades with distance
uniform vec3 climb_paths[3 * MAX_MASTS];  // three points per mast

in vec3 in_position, in_normal;
in vec4 in_limb;
in vec4 in_start, in_deck, in_aloft, in_joint, in_stow;
in vec2 in_progress;

out vec3 normal;
flat out vec3 colour;

#define SEED in_start.w
#define ANIMATION in_stow.w
#define MAST in_aloft.w
#define WALKED in_progress.x
#define PROGRESS in_progress.y

const float STEER = 1.0, BRACE = 2.0, RAM = 3.0, RUN_OUT = 4.0, AIM = 5.0, FIGHT = 6.0;
const float HIP_M = 0.93, KNEE_M = 0.48, SHOULDER_M = 1.42, ELBOW_M = 1.15, STRIDE_M = 1.9;

// Angles in radians, forward from vertical. `arms` and `legs` hold the swing common to both limbs, the
// differential swing, and the bend of the elbow or knee.
struct Stance { float lean; vec3 arms, legs; };

Stance blend_stances(Stance start_stance, Stance end_stance, float fraction) {
    return Stance(mix(start_stance.lean, end_stance.lean, fraction), mix(start_stance.arms, end_stance.arms, fraction),
        mix(start_stance.legs, end_stance.legs, fraction));
}

Stance get_standing_stance(float sway) {
    return Stance(0.03 * sway, vec3(0.05, 0.08, 0.25 + SEED * SEED), vec3(0.0, 0.12, 0.05));
}
Stance get_hauling_stance(float heave) {
    return Stance(-0.15 + 0.3 * heave, vec3(0.8 + 0.6 * heave, 0.2, 0.5 - 0.4 * heave), vec3(0.25, 0.35, 0.4));
}
Stance get_ramming_stance(float heave) {
    return Stance(0.45 + 0.2 * heave, vec3(1.3 + 0.5 * heave, 0.2, 0.3), vec3(0.2, 0.4, 0.4));
}
Stance get_running_stance(float stride) {
    return Stance(0.2, vec3(0.0, -0.7 * stride, 1.0), vec3(0.25, 0.65 * stride, 0.55));
}
Stance get_climbing_stance(float stride) {
    return Stance(0.3, vec3(2.5, 0.45 * stride, 0.4), vec3(0.6, -0.45 * stride, 0.9));
}
Stance get_furling_stance(float heave) {
    return Stance(0.75 + 0.2 * heave, vec3(1.0, 0.4 * heave, 0.4), vec3(-0.15, 0.12, 0.1));
}
const Stance STEERING = Stance(0.05, vec3(0.7, 0.25, 0.7), vec3(0.0, 0.2, 0.05));
const Stance AIMING = Stance(0.85, vec3(1.0, 0.5, 0.5), vec3(0.5, 0.4, 0.9));

#ifdef BOARDERS
Stance get_slashing_stance(float slash) {
    return Stance(0.25 - 0.25 * slash, vec3(0.95 + 0.5 * slash, 0.55 + 0.6 * slash, 0.45),
        vec3(0.25, 0.5 - 0.15 * slash, 0.55));
}
Stance get_cheering_stance(float wave) {
    return Stance(0.08, vec3(1.3 + 0.2 * wave, 1.0 + 0.25 * wave, 0.35), vec3(0.1, 0.25, 0.2));
}

// Each figure has its own frequency and phase.
float get_slash_phase() { return sin((5.0 + 3.0 * SEED) * frame.time_s + 60.0 * SEED); }
#endif

Stance get_slot_stance(float heave, float sway) {
#ifdef BOARDERS
    if (ANIMATION >= FIGHT) {
        Stance armed = blend_stances(get_cheering_stance(get_slash_phase()), get_slashing_stance(get_slash_phase()),
            float(ANIMATION == FIGHT));
        return blend_stances(armed, get_running_stance(sin(12.0 * frame.time_s + 60.0 * SEED)), PROGRESS);
    }
#endif
    float hauled = smooth_ramp(RUN_OUT_START - 0.05, RUN_OUT_START, PROGRESS), ready = smooth_ramp(0.96, 1.0, PROGRESS);
    Stance stance = get_standing_stance(sway);
    if (ANIMATION == STEER) return STEERING;
    if (ANIMATION == BRACE) return blend_stances(get_hauling_stance(mix(0.3 * sway, heave,
        smooth_ramp(0.0, 0.2, PROGRESS))), stance, ABANDONED);
    if (ANIMATION == AIM) return blend_stances(stance, AIMING, max(ready, 0.4 * hauled));
    if (ANIMATION == RAM) stance = blend_stances(stance, get_ramming_stance(heave), smooth_ramp(0.0, 0.04, PROGRESS));
    return ANIMATION < RAM ? stance : blend_stances(stance, get_hauling_stance(heave), hauled * (1.0 - ready));
}

float get_facing(vec3 direction) { return atan(-direction.x, direction.y + 1e-6); }

// Moves `position` towards `to` by at most `remaining_m`, and subtracts the distance covered.
void advance_along(inout vec3 position, vec3 to, inout float remaining_m) {
    float leg_m = distance(position, to);
    position = mix(position, to, saturate(remaining_m / max(leg_m, 1e-3)));
    remaining_m = max(remaining_m - leg_m, 0.0);
}

// A topman runs to the shrouds, climbs them, crosses the top if the yard is above it, and moves out along the yard.
void climb_mast(float fraction, float heave, inout vec3 position, inout float facing, inout Stance stance) {
    int mast = 3 * int(MAST);
    vec3 mirror = vec3(in_aloft.x < 0.0 ? -1.0 : 1.0, 1.0, 1.0), lateral = vec3(0.0, SEED - 0.5, 0.0);
    vec3 aloft_position = apply_joint(in_aloft.xyz, in_stow.xyz, in_joint);
    vec3 slings = is_on_yard(in_joint) ? apply_joint(vec3(0.6 * mirror.x, in_aloft.yz), in_stow.xyz, in_joint)
        : aloft_position;
    vec3 foot = mirror * climb_paths[mast] + 2.2 * lateral, futtocks = mirror * climb_paths[mast + 1];
    vec3 rim = mirror * climb_paths[mast + 2];
    futtocks = futtocks.z < slings.z ? futtocks : slings;
    rim = rim.z < slings.z ? rim + lateral : futtocks;

    float run_m = distance(position, foot), out_m = distance(slings, aloft_position);
    float climb_m = distance(foot, futtocks) + distance(futtocks, rim) + distance(rim, slings);
    // The run has a fixed duration regardless of distance, so that most of the ascent is spent climbing.
    float ran = saturate(fraction / 0.2), remaining_m = (climb_m + out_m) * saturate((fraction - 0.2) / 0.8);
    float on_shrouds = smooth_ramp(0.17, 0.22, fraction);
    float laid_out = is_on_yard(in_joint) ? smooth_ramp(climb_m - 1.0, climb_m, remaining_m) : 0.0;
    float stride = sin(TAU * (ran * run_m + 0.5 * remaining_m) / (2.0 * STRIDE_M) + TAU * SEED);
    stance = blend_stances(blend_stances(stance, get_running_stance(stride), smooth_ramp(0.0, 0.03, fraction)),
        get_climbing_stance(stride), on_shrouds);
    stance = blend_stances(stance, get_furling_stance(heave), laid_out);
    vec2 rotation = get_joint_rotation(in_joint);
    facing = mix(mix(get_facing(foot - position), 0.5 * PI * mirror.x, on_shrouds), atan(rotation.y, rotation.x),
        laid_out);

    position = mix(position, foot, ran);
    advance_along(position, futtocks, remaining_m);
    advance_along(position, rim, remaining_m);
    advance_along(position, slings, remaining_m);
    advance_along(position, aloft_position, remaining_m);
}

// Rotates `p` forward by `angle` about a horizontal hinge at `height_m`.
vec3 rotate_about_hinge(vec3 p, float height_m, float angle) {
    vec2 arm = vec2(p.y, p.z - height_m), rotation = vec2(cos(angle), sin(angle));
    return vec3(p.x, arm.x * rotation.x - arm.y * rotation.y, height_m + arm.x * rotation.y + arm.y * rotation.x);
}

vec3 apply_stance(Stance stance) {
    float leg = in_limb.y, is_limb = in_limb.x + leg;
    vec3 limb = mix(stance.arms, stance.legs * vec3(1.0, 1.0, -1.0), leg) * is_limb;
    vec3 p = rotate_about_hinge(in_position, mix(ELBOW_M, KNEE_M, leg), limb.z * in_limb.z);
    p = rotate_about_hinge(p, mix(SHOULDER_M, HIP_M, leg), limb.x + limb.y * sign(in_position.x));
    p = rotate_about_hinge(p, HIP_M, -stance.lean * (1.0 - leg));
    p.z -= 0.2 * stance.legs.z * stance.legs.z;  // bent knees lower the figure
    return p;
}

// Sailors had no uniform: mostly blue jackets and white trousers, with shirts, red waistcoats and straw hats.
vec3 get_clothing_colour() {
    vec3 random = fract(SEED * vec3(7.0, 31.0, 113.0));
    const vec3 DUCK = vec3(0.80, 0.78, 0.72), NAVY = vec3(0.15, 0.20, 0.34);
#ifdef BOARDERS
    // Boarders wear their ensign's colours, so that the player can see which side holds the deck.
    vec3 livery = in_aloft.x == 0.0 ? vec3(0.66, 0.13, 0.13) : vec3(0.72, 0.54, 0.17);
    if (in_limb.w == 4.0) return vec3(0.95, 0.97, 1.0);
    if (in_limb.w == 1.0) return livery * (0.8 + 0.2 * random.y);
    if (in_limb.w != 2.0) return in_aloft.x == 0.0 ? DUCK : vec3(0.12);
#endif
    if (in_limb.w == 0.0) return random.x < 0.85 ? DUCK : NAVY;
    if (in_limb.w == 1.0) return random.y < 0.62 ? NAVY : random.y < 0.88 ? vec3(0.62, 0.67, 0.72)
        : vec3(0.52, 0.17, 0.14);
    if (in_limb.w == 2.0) return vec3(0.72, 0.52, 0.40) * (1.0 - 0.5 * random.z * random.z * random.z);
    return random.x < 0.55 ? vec3(0.12) : vec3(0.68, 0.60, 0.40);
}

void main() {
    // The phase depends on position, so that adjacent figures haul together.
    float heave = sin(5.5 * frame.time_s + 0.35 * in_deck.y + 1.2 * SEED), sway = sin(1.3 * frame.time_s + 40.0 * SEED);
    vec3 deck_position = MAST < 0.0 ? rotate_about_joint(in_deck.xyz, in_joint, get_joint_rotation(in_joint))
        : in_deck.xyz;
    vec3 direction = deck_position - in_start.xyz, position = mix(in_start.xyz, deck_position, WALKED);
    float arrived = smooth_ramp(0.9, 1.0, WALKED), stride = sin(TAU * WALKED * length(direction) / STRIDE_M);
    Stance stance = blend_stances(get_standing_stance(sway), get_running_stance(stride),
        smooth_ramp(0.0, 0.08, WALKED));
    stance = blend_stances(stance, get_slot_stance(heave, sway), arrived);
    float facing = get_facing(direction);
    facing += arrived * (mod(in_deck.w - facing + PI, TAU) - PI);

    // Stagger the start of each figure's climb.
    float start = 0.4 * fract(17.0 * SEED), fraction = saturate((PROGRESS - start) / 0.6) * WALKED;
    if (MAST >= 0.0 && fraction > 0.0) climb_mast(fraction, heave, position, facing, stance);

    vec2 rotation = vec2(cos(facing), sin(facing));
#ifdef BOARDERS
    if (ANIMATION == FIGHT) position += rotate_z(vec3(0.35 * sway, -0.3 * get_slash_phase(), 0.0), rotation);
#endif
    float size = figure_scale * (0.94 + 0.1 * fract(53.0 * SEED));
    vec3 world = to_world(position + size * rotate_z(apply_stance(stance), rotation));
    normal = rotate_to_world(rotate_z(in_normal, rotation));
    colour = get_clothing_colour();
    light_vertex(world, frame.sun);
    gl_Position = frame.view_projection * vec4(world, 1.0);
}
