// The cloud map holds ATLAS_COLUMNS squared cumulus, each seen from the side. Its channels are coverage,
// lighting with the sun to the left, lighting with the sun to the right, and kilometres inside the edge.
#include "lighting.glsl"
#include "noise.glsl"

// Converts `corner`, from -1 to 1 across a cloud's quad, to kilometres from the centre of its base.
vec2 to_cloud_space(vec2 corner) { return vec2(0.0, 0.62) + corner * vec2(2.6, 0.88); }
