// Smoke, flame, spray and dust particles, each a function of an effect and its age.
// Values were tuned visually. `random` holds four per-particle random numbers.
#include "effect.glsl"
#include "swell.glsl"

struct Particle {
    vec3 position;
    vec2 radii_m;
    float opacity;
    float sharpness;
    vec3 albedo;
    vec3 glow;
};

const float FLASH_S = 0.26;
const vec3 NO_GLOW = vec3(0.0);

// Muzzle smoke: ejected fast, stopped by drag, then advected by the wind as it expands and fades.
Particle create_smoke(Effect shot, int index, vec4 random) {
    float t = shot.age_s, fraction = (float(index) + random.x) / float(PARTICLE_COUNT);
    vec4 shot_random = hash4(shot.seed, 31);  // per-shot variation
    float travel = 0.55 * get_drag_progress(t, 6.0) + 0.45 * get_drag_progress(t, 0.9);
    float expanded_m = (2.0 + 6.0 * fraction) * travel * sqrt(travel) + 2.2 * pow(t, 0.56);
    float radius_m = shot.calibre * expanded_m * (0.62 + 0.75 * random.y * random.y);

    float reach_m = shot.calibre * (1.0 + 34.0 * fraction * (0.5 + 0.7 * shot_random.x));
    vec3 position = shot.position + shot.direction * reach_m * travel + (random.zxw - vec3(0.5, 0.5, 0.2)) * radius_m;
    // Spread is greatest along the ship's side, so a broadside's smoke forms a wall.
    vec3 along = vec3(shot.direction.y, -shot.direction.x, 0.0);
    position += (along * (shot_random.z - 0.5) * 17.0 + shot.direction * (shot_random.w - 0.5) * 3.0) * sqrt(t)
        * fraction;
    position += shot.ship_velocity * 1.2 * get_drag_progress(t, 0.8);
    // Higher particles drift faster, because wind speed increases with height.
    position.z += 1.7 * pow(t, 0.6) * shot_random.y * shot_random.y * fraction;
    position.xy += DRIFT * get_drift(t - 0.8 * get_drag_progress(t, 1.25)) * (0.85 + 0.3 * shot_random.y);

    // The far end of the jet holds most of the smoke, and has the longest lifetime.
    float life_s = shot.life_s * (index == PARTICLE_COUNT - 1 ? 1.0
        : 0.05 + 0.1 * float(DETAIL + 3) * fraction * fraction);
    life_s = max(life_s, 2.5);
    float opacity = smooth_ramp(0.03, 0.25, t) * (0.45 + 0.5 / (1.0 + t * 0.12)) * smooth_ramp(life_s, 0.5 * life_s, t);
    vec3 albedo = mix(vec3(1.0, 0.96, 0.88), vec3(0.97), saturate(t / 12.0)) * (0.88 + 0.12 * random.z);
    vec3 glow = vec3(6.0, 1.4, 0.08) * exp(-t * 12.0) * (1.05 - fraction);
    return Particle(position, radius_m * vec2(1.12, 0.88), opacity, 1.4 + 2.4 / (1.0 + t * 0.2), albedo, glow);
}

// `index` 0 is the muzzle glare; 1 and 2 are a long and a short flame along the line of fire.
Particle create_flash(Effect shot, int index, vec4 random) {
    float progress = shot.age_s / FLASH_S;
    vec2 radii_m = index == 0 ? vec2(7.0, 9.0) : index == 1 ? vec2(1.0, 3.5 + 3.5 * random.x) : vec2(1.4, 2.0);
    radii_m *= shot.calibre * get_distance_scale(shot.position) * (0.75 + 0.7 * min(progress, 1.0));
    float opacity = index > 2 ? 0.0 : saturate(progress * 12.0) * saturate(2.0 - 2.0 * progress);
    vec3 position = shot.position + shot.ship_velocity * shot.age_s
        + shot.direction * radii_m.y * (index == 0 ? 0.45 : 0.72);
    if (index == 0) return Particle(position, radii_m, 0.11 * opacity, 0.75, NO_GLOW, vec3(2.0, 0.25, 0.0));
    return Particle(position, radii_m, opacity, 1.7, NO_GLOW, vec3(4.2, 0.85, 0.07));
}

// One jet of a splash column, which rises, holds and falls.
Particle create_splash(Effect splash, int index, vec4 random) {
    float t = splash.age_s, fraction = (float(index) + 0.6 * random.x) / (float(PARTICLE_COUNT) - 0.4);
    float up_ms = sqrt(splash.calibre) * mix(15.5, 8.0, fraction) * (0.8 + 0.35 * hash4(splash.seed, 31).x);
    float phase = t * GRAVITY / (2.0 * up_ms);
    float below_top = phase < 0.35 ? pow(1.0 - phase / 0.35, 2.5) : pow((phase - 0.35) / 0.95, 2.0);
    float top_m = up_ms * up_ms / (2.0 * GRAVITY) * (1.0 - below_top);
    vec2 radii_m = vec2(splash.calibre * (0.95 + 0.5 * fraction) * (0.7 + 0.9 * t), 0.75 * top_m + 0.4);

    vec3 position = splash.position + vec3(0.0, 0.0, 0.42 * top_m) + splash.direction * top_m * 0.15 * random.w;
    position.xy += (random.yz - 0.5) * radii_m.x * 1.3 + get_drift(t) * 0.07 * t;
    return Particle(position, radii_m, 0.85 * smooth_ramp(1.25, 0.2, phase), 1.5, vec3(0.95), NO_GLOW);
}

// Looping spray from the bow. See `create_bow_waves` in effects/events.py.
Particle create_bow_wave(Effect wave, int index, vec4 random) {
    float t = fract(wave.age_s + float(index) / float(PARTICLE_COUNT)), arc = 4.0 * t * (1.0 - t);
    float height_m = wave.calibre, run_m = wave.life_s;
    vec3 position = wave.position + wave.direction * run_m * t * (0.85 + 0.3 * random.x);
    position.z = get_swell_height(position.xy) + height_m * arc * 0.45 * random.y;
    vec2 radii_m = height_m * vec2(1.0 + 1.2 * t, 0.4 + arc * (0.2 + 0.6 * random.z));
    return Particle(position, radii_m, min(1.5 * arc, 1.0) * (1.0 - 0.5 * t), 3.0, vec3(1.1), NO_GLOW);
}

// Spray from a crest, which rises, drifts to leeward and fades. See effects/spindrift.py.
Particle create_spindrift(Effect crest, int index, vec4 random) {
    float t = crest.age_s, progress = t / crest.life_s, fraction = (float(index) + random.x) / float(PARTICLE_COUNT);
    vec2 along = normalize(frame.wind), lateral = vec2(along.y, -along.x) * (random.y - 0.5) * 15.0 / crest.calibre;
    vec3 position = crest.position + vec3(lateral + get_drift(t) * (0.25 + 0.4 * fraction), 0.0);
    position.z += crest.calibre * crest.calibre * (1.2 + 2.2 * fraction) * get_drag_progress(t, 2.5) - 0.8 * progress;
    vec2 radii_m = crest.calibre * (0.7 + 0.6 * random.z) * vec2(3.6 + 6.0 * progress, 1.0 + 1.9 * sqrt(progress));
    float opacity = 0.55 * min(crest.intensity, 1.0) * smooth_ramp(0.0, 0.1, progress) * (1.0 - progress)
        * (1.0 - 0.7 * progress);
    return Particle(position, radii_m, opacity, 1.35 - 0.5 * progress, vec3(2.15, 2.05, 1.8), NO_GLOW);
}

// A hull hit emits a pale burst, then rising dust that falls astern. A rig hit emits one faint particle.
Particle create_dust(Effect hit, int index, vec4 random) {
    bool is_hull_hit = hit.kind == HULL_HIT, is_burst = index == PARTICLE_COUNT - 1;
    float t = hit.age_s, size_m = hit.calibre * get_distance_scale(hit.position) * (1.0 + 0.8 * hit.intensity);
    float expansion = 0.4 + 1.2 * get_drag_progress(t, is_burst ? 18.0 : 4.0) + 0.4 * t;
    float radius_m = size_m * expansion * (0.75 + 0.5 * random.w);

    // After a penetration, particle 0 rises from the deck on the far side of the impact.
    float back = index == 0 && hit.intensity > 0.3 ? -0.9 : 0.5 + random.z;
    vec3 travel = vec3(random.xy - 0.5, 0.25 + 0.4 * float(PARTICLE_COUNT - 1 - index) * random.z)
        - hit.direction * back;
    vec3 position = hit.position + travel * radius_m + hit.ship_velocity * 2.0 * get_drag_progress(t, 0.5);
    position.xy += DRIFT * get_drift(t - get_drag_progress(t, 1.0));

    float life_s = is_burst ? (is_hull_hit ? 0.6 : 1.2) : hit.life_s * (0.55 + 0.45 * random.x);
    float opacity = (is_hull_hit ? 0.92 : is_burst ? 0.6 : 0.0) * smooth_ramp(life_s, 0.1 * life_s, t);
    vec3 albedo = is_hull_hit ? mix(vec3(0.2, 0.13, 0.075), vec3(0.78, 0.54, 0.3), random.y) : vec3(0.9, 0.84, 0.7);
    vec3 glow = is_hull_hit && is_burst ? vec3(2.6, 1.7, 0.7) * exp(-t * 7.0) : NO_GLOW;
    return Particle(position, radius_m * vec2(1.2, 1.05), opacity, 0.9 + 1.8 / (1.0 + 2.0 * t), albedo, glow);
}
