// Splinters from a hull hit, which splash on landing, or rags from a rig hit. Values were tuned visually.
#include "effect.glsl"
#include "streak.glsl"

const vec3 TARRED = vec3(0.03, 0.02, 0.012), BARE_OAK = vec3(0.72, 0.42, 0.16), CANVAS = vec3(0.85, 0.8, 0.68);
const float SPLASH_S = 0.7;

// Returns the unit long axis of a tumbling fragment. It starts aligned with `velocity`.
vec3 get_tumble_axis(vec3 velocity, vec4 shape, float t) {
    return normalize(sin(shape.xyz * TAU + t * (4.0 + 8.0 * shape.yzx)) + velocity * exp(-6.0 * t));
}

void draw_splinter(Effect hit, vec4 launch_random, vec4 shape, float size) {
    // Most splinters rebound from the side. After a penetration, a third continue across the deck.
    float forward_speed = hit.intensity > 0.3 && get_quad_index() % 3 == 0 ? 16.0 : -13.0;
    vec3 velocity = (launch_random.xyz - vec3(0.5, 0.5, 0.0)) * vec3(30.0, 30.0, 17.0)
        + hit.direction * forward_speed * launch_random.w;
    velocity *= 0.75 + 0.4 * hit.intensity;
    float flight_s = (velocity.z + sqrt(velocity.z * velocity.z + 2.0 * GRAVITY * abs(hit.position.z))) / GRAVITY;
    float t = min(hit.age_s, flight_s), splash_progress = (hit.age_s - t) / SPLASH_S;
    vec3 position = hit.position + velocity * get_drag_progress(t, 1.1) / 1.1
        + hit.ship_velocity * get_drag_progress(t, 0.3) / 0.3;
    position.z = hit.position.z + (velocity.z - 0.5 * GRAVITY * t) * t;

    float length_m = size * (0.22 + 0.95 * shape.w * shape.w * shape.w);
    if (splash_progress > 0.0) {
        streak_colour = vec4(vec3(1.5), saturate(1.0 - splash_progress) * (get_corner().y > 0.0 ? 0.6 : 1.6));
        vec3 spout = vec3(0.0, 0.0, 0.1 + (0.6 + length_m) * 4.0 * splash_progress * saturate(1.0 - splash_progress));
        draw_streak(position + spout, position, size * (0.25 + 0.5 * splash_progress), 1.3);
    } else {
        vec3 axis = get_tumble_axis(velocity, shape, t);
        vec3 albedo = shape.x < 0.25 ? TARRED : BARE_OAK * (0.4 + 0.6 * shape.x);
        streak_colour = vec4(albedo * (SKYLIGHT + SUNLIGHT * (0.25 + 0.6 * abs(axis.z))), 2.4);
        float width_m = (0.12 * size + 0.13 * length_m) * (1.0 - 0.6 * get_corner().y);
        draw_streak(position + axis * length_m, position - axis * length_m, width_m, 1.4);
    }
}

// A rag starts along the ball's path, decelerates quickly and drifts downwind.
void draw_rag(Effect hit, vec4 launch_random, vec4 shape, float size) {
    float t = hit.age_s;
    vec3 velocity = (launch_random.xyz - 0.45) * 18.0 + hit.direction * 26.0 * launch_random.w;
    vec3 position = hit.position + velocity * get_drag_progress(t, 3.0) / 3.0
        + hit.ship_velocity * get_drag_progress(t, 1.0);
    position += vec3(0.45 * get_drift(t - get_drag_progress(t, 1.0)),
        (-1.2 - 1.6 * shape.y) * (t - get_drag_progress(t, 1.0)));

    vec3 axis = get_tumble_axis(velocity, shape, 0.7 * t);
    vec3 albedo = get_quad_index() % 4 == 0 ? TARRED : CANVAS;
    streak_colour = vec4(albedo * (SKYLIGHT + SUNLIGHT * 0.8 * abs(axis.z)), 2.0 * saturate(0.7 * (hit.life_s - t)));
    float length_m = size * (0.2 + 0.5 * shape.w);
    float width_m = get_quad_index() % 4 == 0 ? 0.1 : 0.15 + 0.35 * abs(axis.x);
    draw_streak(position + axis * length_m, position - axis * length_m, size * width_m * (1.0 - 0.5 * get_corner().y),
        1.4);
}

void main() {
    Effect hit = unpack_effect();
    vec4 launch_random = hash4(hit.seed, get_quad_index()), shape = hash4(hit.seed, get_quad_index() + 32);
    float size = hit.calibre * get_distance_scale(hit.position);
    if (hit.kind == HULL_HIT) draw_splinter(hit, launch_random, shape, size);
    else draw_rag(hit, launch_random, shape, size);
    if (float(get_quad_index()) >= float(SPLINTER_COUNT) * (0.5 + 0.5 * hit.intensity)) gl_Position = CLIPPED_POSITION;
}
