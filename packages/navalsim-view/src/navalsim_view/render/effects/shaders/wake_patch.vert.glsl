// The expanding foam of a splash, or the shadow of a shot's smoke.
#include "particle.glsl"
#include "wake_map.glsl"

out vec2 offset;
flat out vec4 strength;

void main() {
    Effect effect = unpack_effect();
    offset = get_corner();
    if (effect.kind == SPLASH) {
        float remaining = 1.0 - effect.age_s / effect.life_s;
        strength = vec4(1.15 * remaining, 0.9, 0.0, 0.6) * remaining;
        float radius_m = effect.calibre * (2.0 + 2.4 * sqrt(effect.age_s));
        gl_Position = project_to_wake_map(effect.position.xy + offset * radius_m);
    } else {
        Particle particle = create_smoke(effect, PARTICLE_COUNT - 1, hash4(effect.seed, PARTICLE_COUNT - 1));
        strength = vec4(0.0, 0.0, 0.42 * particle.opacity * LIGHT.disc, 0.0);
        vec2 centre = particle.position.xy - frame.sun.xy / max(frame.sun.z, 0.3) * particle.position.z;
        gl_Position = project_to_wake_map(centre + offset * particle.radii_m.x * 1.7);
    }
}
