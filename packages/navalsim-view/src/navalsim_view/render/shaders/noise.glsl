// The tileable textures of noise_textures.py.
uniform sampler2D ripple_map;  // the slopes of one octave of waves, at phases 0 and 90 degrees
uniform sampler2D noise_map;   // low-frequency noise, cellular foam, fine noise, spray
uniform sampler2D billow_map;  // height, x slope, y slope, smoother height
uniform sampler2D ripple_foam_map;   // the first three channels of `ripple_map`, and the cellular foam

// Returns four uncorrelated values in [0, 1). Integer arithmetic gives the same result on every renderer.
vec4 hash4(float seed, int index) {
    uvec4 bits = (uint(seed) * 64u + uint(index)) * 4u + uvec4(0u, 1u, 2u, 3u);
    bits *= 2654435761u;
    bits = (bits ^ (bits >> 15u)) * 2246822519u;
    bits = (bits ^ (bits >> 13u)) * 3266489917u;
    return vec4(bits >> 8u) / 16777216.0;
}
