// Billboards and lights each particle of an effect.
#include "lighting.glsl"
#include "particle.glsl"

out vec2 offset;       // from the particle's centre, in radii
out vec2 noise_uv;
out vec3 shaded;       // display colours in shadow and in sunlight
out vec3 sunlit;
flat out vec4 shape;    // opacity, edge sharpness, view depth in metres, radius
flat out vec4 sun_directions;   // the sun's direction in screen space, and in noise texture space
flat out vec2 material;  // 1 for flame; 1 for spray

// Smoke is brightest with the sun behind the camera or directly behind the smoke, and darkest at low `elevation`.
void light_particle(Particle particle, vec3 world, float elevation) {
    float backlit = dot(normalize(particle.position - frame.camera_position), frame.sun);
    float sun_visibility = (0.8 + 0.25 * backlit * backlit)
        * (0.35 + 0.65 * get_sun_visibility(particle.position, vec3(0.0)));
    vec3 ambient = (SKYLIGHT * 0.62 + SUNLIGHT * (0.045 + 0.12 * material.y)) * (0.62 + 0.5 * elevation);
    vec3 emission = particle.glow + material.x * max(particle.sharpness - 0.7, 0.0) * vec3(2.0, 2.2, 0.9);
    shaded = to_display_colour(particle.albedo * ambient + particle.glow * 0.3, world);
    sunlit = to_display_colour(particle.albedo * (ambient + SUNLIGHT * sun_visibility * (0.4 + 0.6 * elevation))
        + emission, world);
}

void main() {
    Effect effect = unpack_effect();
    vec4 random = hash4(effect.seed, get_quad_index()), noise_random = hash4(effect.seed, get_quad_index() + 32);
    bool is_flame = effect.kind == FLASH, is_bow_wave = DETAIL > 0 && effect.kind == BOW_WAVE;
    bool is_smoke = effect.kind == SMOKE, is_spindrift = effect.kind == SPINDRIFT;
    bool is_water = is_bow_wave || is_spindrift || effect.kind == SPLASH;
    Particle particle = is_flame ? create_flash(effect, get_quad_index(), random)
              : is_smoke ? create_smoke(effect, get_quad_index(), random)
              : is_bow_wave   ? create_bow_wave(effect, get_quad_index(), random)
              : is_spindrift ? create_spindrift(effect, get_quad_index(), random)
              : is_water ? create_splash(effect, get_quad_index(), random)
                      : create_dust(effect, get_quad_index(), random);

    vec3 ray = particle.position - frame.camera_position;
    float ahead_m = dot(ray, frame.camera_forward);
    // Fade smoke near the camera so that it never blocks the view. The distance grows with zoom.
    float fov_scale = min(sqrt(frame.viewport.y / frame.focal_pixels), 1.0);
    particle.opacity *= smooth_ramp(2.4, 6.5, fov_scale * ahead_m / particle.radii_m.x);

    offset = get_corner();
    vec3 across = frame.camera_right, up = frame.camera_up;
    if (is_water) up = normalize(up + vec3(0.0, 0.0, 1.5));
    if (is_flame) {
        across = normalize(cross(effect.direction, ray));
        vec3 along = normalize(cross(ray, across));
        up = along * max(dot(along, effect.direction), 0.5);
    }
    vec3 world = particle.position + across * offset.x * particle.radii_m.x + up * offset.y * particle.radii_m.y;
    gl_Position = particle.opacity < 0.01 ? CLIPPED_POSITION : frame.view_projection * vec4(world, 1.0);

    float angle = is_water ? 0.0 : noise_random.x * TAU + (noise_random.y - 0.5) * 1.3 * sqrt(effect.age_s);
    mat2 noise_rotation = mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
    noise_uv = noise_random.zw + (is_water
        ? offset * vec2(0.13, 0.2) + vec2(0.0, float(!is_bow_wave) * effect.age_s * 0.05)
                                : noise_rotation * offset * 0.21 + effect.age_s * 0.006);
    vec2 sun_across = vec2(dot(frame.sun, frame.camera_right), dot(frame.sun, frame.camera_up) + 0.35);
    sun_directions = vec4(sun_across, noise_rotation * sun_across);

    shape = vec4(particle.opacity, particle.sharpness, ahead_m, particle.radii_m.x);
    material = vec2(is_flame, is_water);
    float elevation = (world.z - 1.0) / (6.0 + 1.2 * particle.radii_m.x) + 0.5 * noise_random.y + 0.05;
    light_particle(particle, world, is_water ? 1.0 : saturate(elevation));
}
