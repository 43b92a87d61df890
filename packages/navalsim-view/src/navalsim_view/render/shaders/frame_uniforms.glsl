// The uniforms that all passes share, written by frame_uniforms.py. Axes: x east, y north, z up, in metres.
const int DRIFT_SAMPLE_COUNT = 9;
const float DRIFT_STEP_S = 8.0;

struct Light {
    vec3 direct;             // sunlight, relative to the default morning
    float disc;              // 1 if the sun's disc is visible
    vec3 diffuse;            // ambient light, relative to the default morning
    float haze_m;            // the range at which the haze fraction is 0.5
    vec3 haze_away;          // the horizon colour opposite the sun
    float haze_depth;        // the sine of the elevation at which the haze falls off
    vec3 haze_sunward;
    float overcast;             // 1 under a gale's full cloud cover
    vec3 zenith;
    vec3 low_sky;
};

layout(std140) uniform Frame {
    mat4 view_projection;    // of this pass: camera, sun or reflection
    mat4 shadow_projection;  // from world space to the shadow map's unit cube
    vec3 camera_position;
    float time_s;
    vec3 sun;                // unit vector towards the sun, or towards its glow after sunset
    float focal_pixels;      // the size in pixels of 1 m at a distance of 1 m
    vec3 camera_right;
    float shadow_texel_m;
    vec3 camera_up;
    float near_m;
    vec3 camera_forward;
    float far_m;
    vec2 wind;               // the air's velocity, m/s
    vec2 viewport;           // pixels
    vec2 drift;              // the air's displacement since time 0
    float wave_count;             // the number of used elements of `swell`
    Light light;
    vec2 drift_history[DRIFT_SAMPLE_COUNT];  // the air's displacement over each multiple of DRIFT_STEP_S
    vec4 swell[MAX_WAVES];    // wave vector, amplitude, phase
} frame;

// Each uniform read per fragment is slow on a software renderer, so the light may be a compile-time constant.
#ifdef FIXED_LIGHT
const Light LIGHT = FIXED_LIGHT;
#else
#define LIGHT frame.light
#endif

const float PI = 3.14159265;
const float TAU = 6.28318531;
const float GRAVITY = 9.81;

#ifndef DETAIL
#define DETAIL 1
#endif

float saturate(float x) { return clamp(x, 0.0, 1.0); }

// Returns the air's displacement over the last `age_s`.
vec2 get_drift(float age_s) {
    float steps = max(age_s, 0.0) / DRIFT_STEP_S;
    int before = min(int(steps), DRIFT_SAMPLE_COUNT - 2);
    return mix(frame.drift_history[before], frame.drift_history[before + 1], steps - float(before));
}

// Smoothstep from 0 at `from` to 1 at `to`. Unlike the built-in, it is defined for `to` < `from`.
float smooth_ramp(float from, float to, float x) {
    float fraction = saturate((x - from) / (to - from));
    return fraction * fraction * (3.0 - 2.0 * fraction);
}
