// The depth pre-pass of occlusion-faded sails.
in float fade;

void main() {
    if (fade <= 0.0) discard;
}
