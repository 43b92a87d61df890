// A gun's loading and recoil animation. `pack_loading` in ship/guns.py packs `gun`.
const float RECOIL_S = 0.3;
const float RUN_OUT_START = 0.6;  // the load fraction at which the crew starts to run the gun out

// Returns the fractions by which the gun is run out and its lid is open.
vec2 animate_gun(vec4 gun, float blend, float time_s) {
    float to_recoil = clamp(1.0 - (time_s - max(gun.z, -1.0)) / RECOIL_S, 0.0, 1.0);
    float opened = max(gun.w, ceil(to_recoil)), hauled = smoothstep(RUN_OUT_START, 1.0, mix(gun.x, gun.y, blend));
    return opened * vec2(max(hauled, to_recoil * to_recoil), 1.0);
}
