// The sea's varyings. On a software renderer a flat input is much faster than a per-fragment uniform read,
// so as many uniforms are passed this way as fit in the 60 components of OpenGL 3.3.
#include "clear_sky.glsl"

const int VARYING_OCTAVES = 3;
uniform vec4 octaves[2 * OCTAVES];  // a tile and a wave for each

VARYING vec3 to_camera;
VARYING vec2 rest_position;
VARYING vec3 swell;  // slope, and height normalized to a breeze's
VARYING vec3 wake_coord;
VARYING vec3 shadow_coord;
VARYING vec3 roughness_noise;  // coordinates in the roughness noise, and its value at the vertex
VARYING float sunward;
flat VARYING vec4 tiles[VARYING_OCTAVES];   // an octave's direction in tiles per metre, and its tile's scroll offset
flat VARYING vec4 waves[VARYING_OCTAVES];   // its steepness times the cosine and sine of its phase, and its direction
flat VARYING vec3 to_sun;
flat VARYING vec2 camera_terms;            // radians per pixel, and the reciprocal of the camera's height
flat VARYING float breaking_height, roughness;
#if HAS_GUSTS
VARYING vec2 gust_uv;           // relative to the centre of the gust map
#endif
#if HAS_OVERCAST
flat VARYING vec4 streaks[2];      // a direction, its weight, and the amount of foam
#endif

vec2 project_onto(vec2 axis, vec2 v) { return vec2(dot(v, axis), axis.x * v.y - axis.y * v.x); }
