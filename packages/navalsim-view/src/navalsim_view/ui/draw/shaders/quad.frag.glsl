// Computes the pixel coverage of a box, an atlas region or an arc.

uniform sampler2D atlas;

in vec2 local;
flat in vec3 extent;
flat in vec4 shape;
flat in vec4 colour;

out vec4 fragment;

float get_box_coverage(float corner, float stroke, float blur) {
    vec2 excess = abs(local) - extent.xy + corner;
    float signed_distance = length(max(excess, 0.0)) + min(max(excess.x, excess.y), 0.0) - corner;
    if (stroke > 0.0) signed_distance = max(signed_distance, -signed_distance - stroke);
    float coverage = clamp(0.5 - signed_distance / (1.0 + 2.0 * blur), 0.0, 1.0);
    return blur > 0.0 ? coverage * coverage : coverage;
}

float get_arc_coverage(float inner, vec2 spread, bool partial) {
    float radius = length(local);
    float signed_distance = max(radius - extent.x, inner - radius);
    if (partial) signed_distance = max(signed_distance, abs(local.x) * spread.y + local.y * spread.x);
    return clamp(0.5 - signed_distance, 0.0, 1.0);
}

void main() {
    float coverage;
    if (extent.z < 0.5) coverage = get_box_coverage(shape.x, shape.y, shape.z);
    else if (extent.z < 1.5) coverage = textureLod(atlas, (shape.xy + extent.xy + local) / vec2(textureSize(atlas, 0)),
        0.0).r;
    else coverage = get_arc_coverage(shape.x, shape.yz, shape.w > 0.5);
    fragment = vec4(colour.rgb, 1.0) * colour.a * coverage;
}
