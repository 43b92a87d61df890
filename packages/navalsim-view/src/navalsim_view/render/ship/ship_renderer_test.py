"""Tests of ships on a transparent background. They head north, so model axes equal world axes."""

import json
import math

import numpy as np
import pytest
from attrs import evolve
from scipy import ndimage

from navalsim_core import Battle, GunOrder, Setup, ShipSetup, load_rules
from navalsim_view.camera.camera import Camera
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.ship.batches import LOD_FADE_M
from navalsim_view.render.ship.geometry.hull_surface import HullSurface
from navalsim_view.render.ship.model.masts import get_mast_positions_m
from navalsim_view.testing.pixels import (
    ABEAM,
    ABOVE,
    ASTERN,
    SILHOUETTE_SIZE,
    create_telephoto_camera,
    get_changed_mask,
    get_opaque_mask,
    get_red_mask,
    is_mask_near,
)
from navalsim_view.testing.posed_ships import (
    FakeSnapshot,
    create_posed_state,
    create_ship_file,
    create_solo_battle,
)

pytestmark = pytest.mark.needs_gl

ALOFT, MAIN_TOPSAIL = np.s_[:300], np.s_[170:235, 185:265]  # the frigate's, from abeam
STARBOARD_VIEW = create_telephoto_camera((1, 0, 0), (0, 0, 4), 65)
PORT_VIEW = create_telephoto_camera((-1, 0, 0), (0, 0, 4), 65)


@pytest.fixture(scope="module")
def frigate():
    return create_solo_battle("frigate")


def get_mean_x(mask):
    return np.nonzero(mask)[1].mean()


def get_manned_battery(battle):
    return evolve(battle.snapshot().ships[0].starboard, manned=True)


@pytest.mark.parametrize(("fore_deg", "main_deg"), [(35, -30), (-30, 40)])
def test_yard_angles_match_snapshot(rasterizer, fore_deg, main_deg):
    brig = create_solo_battle("brig")
    mask = get_opaque_mask(
        rasterizer(create_posed_state(brig, fore=(fore_deg, 0), main=(main_deg, 0), canvas=0), ABOVE)
    )
    positions = get_mast_positions_m(brig.snapshot().ships[0].particulars)
    for mast_m, angle in zip(positions, np.radians([fore_deg, main_deg]), strict=True):
        for arm_m in (-7, 7):
            x, y = arm_m * np.cos(angle), arm_m * np.sin(angle)
            assert is_mask_near(mask, ABOVE, (x, mast_m + y, 12), 0.8)
            assert not is_mask_near(mask, ABOVE, (arm_m, mast_m, 12), 0.5), "nothing is left square"


@pytest.mark.parametrize("angle_deg", [-40, 60])
def test_positive_angle_swings_cutter_boom_to_port(rasterizer, angle_deg):
    cutter = create_solo_battle("cutter")
    mask = get_opaque_mask(rasterizer(create_posed_state(cutter, main=(angle_deg, 0), canvas=0), ABOVE))
    (mast_m,) = get_mast_positions_m(cutter.snapshot().ships[0].particulars)
    x, y = -13 * np.sin(np.radians(angle_deg)), mast_m - 13 * np.cos(np.radians(angle_deg))
    assert is_mask_near(mask, ABOVE, (x, y, 4), 0.6)
    assert not is_mask_near(mask, ABOVE, (-x, y, 4), 2)


def test_rudder_deflects_toward_turn(rasterizer, frigate):
    camera = create_telephoto_camera((0, -1, 0), (0, -22, 0), 10)
    amidships = rasterizer(create_posed_state(frigate), camera)
    port, starboard = (
        get_changed_mask(rasterizer(create_posed_state(frigate, rudder_deg=deg), camera), amidships)
        for deg in (-35, 35)
    )
    assert get_mean_x(port) + 10 < SILHOUETTE_SIZE[0] / 2 < get_mean_x(starboard) - 10


def test_sails_belly_forward_when_drawing_and_press_back_when_aback(rasterizer, frigate):
    bare = get_opaque_mask(rasterizer(create_posed_state(frigate, canvas=0), ABEAM))
    states = (create_posed_state(frigate, main=(0, fill), canvas=1) for fill in (1, 0, -1))
    full, shivering, aback = (
        get_mean_x((get_opaque_mask(rasterizer(state, ABEAM)) & ~bare)[MAIN_TOPSAIL]) for state in states
    )
    assert full > shivering > aback


def test_sail_flutters_more_when_edge_on_than_when_full(rasterizer, frigate):
    def measure_flutter(fill):
        states = (
            create_posed_state(frigate, fore=(0, fill), main=(0, fill), canvas=1, time_s=t)
            for t in (60, 60.25)
        )
        first, second = (get_opaque_mask(rasterizer(state, ABEAM))[MAIN_TOPSAIL] for state in states)
        return (first ^ second).sum()

    assert measure_flutter(0) > 3 * measure_flutter(1)


def test_sail_area_grows_gradually_from_furled_to_full(rasterizer, frigate):
    areas = [
        get_opaque_mask(
            rasterizer(create_posed_state(frigate, canvas=level), create_telephoto_camera((1, -1, 0)))
        ).sum()
        for level in np.linspace(0, 2, 17)
    ]
    steps = np.diff(areas) / (areas[-1] - areas[0])
    assert areas[-1] > 1.3 * areas[8] > 2 * areas[0]
    assert steps.min() > -0.01
    assert steps.max() < 0.25


def test_visible_hole_count_grows_with_rig_hits(rasterizer):
    cutter, camera = create_solo_battle("cutter"), create_telephoto_camera((1, 0, 0), (0, 0, 12), 36)
    counts = [
        ndimage.label(
            ~get_opaque_mask(rasterizer(create_posed_state(cutter, canvas=1, sail_holes=holes), camera))
        )[1]
        for holes in (0, 1, 10, 30)
    ]
    assert counts[0] < counts[1] < counts[2] < counts[3]


def test_hole_is_at_hit_position_and_rotates_with_sail(rasterizer):
    cutter, camera = create_solo_battle("cutter"), create_telephoto_camera((1, 0, 0), (0, 0, 12), 36)
    (mast_m,) = get_mast_positions_m(cutter.snapshot().ships[0].particulars)
    for angle_deg in (0, 50):
        intact, holed = (
            get_opaque_mask(
                rasterizer(create_posed_state(cutter, canvas=1, main=(angle_deg, 0), rig_hits=hits), camera)
            )
            for hits in ([], [(mast_m - 8, 4.7, 8)])
        )
        assert is_mask_near(intact & ~holed, camera, (0, mast_m - 8 * np.cos(np.radians(angle_deg)), 8), 0.4)
        assert (intact & ~holed).sum() < 400


def test_damage_after_seek_matches_sequential_playback(rasterizer, frigate):
    hits = [(along_m, 8.5, 22) for along_m in range(-15, 15, 3)]
    states = [
        create_posed_state(frigate, rig_hits=hits[:count], hits=np.divide(hits, (1, 1, 8))[:count])
        for count in range(11)
    ]
    played = [rasterizer(state, create_telephoto_camera((1, -1, 0))) for state in states]
    assert get_changed_mask(played[4], played[10]).any()
    assert np.array_equal(rasterizer(states[4], create_telephoto_camera((1, -1, 0))), played[4])


@pytest.mark.parametrize("wind_deg", [-90, 90])
def test_rig_hits_break_running_rigging_which_trails_downwind(rasterizer, frigate, wind_deg):
    wind = {"apparent_wind_deg": wind_deg, "apparent_wind_kn": 20}
    intact, light, heavy = (
        get_opaque_mask(
            rasterizer(create_posed_state(frigate, canvas=0, sail_holes=holes, **wind), ASTERN, rigging=True)
        )
        for holes in (0, 8, 40)
    )
    assert 0 < 2 * (light & ~intact).sum() < (heavy & ~intact).sum()
    assert (get_mean_x(heavy & ~intact) - SILHOUETTE_SIZE[0] / 2) * np.sign(wind_deg) < -10


def test_lost_drive_reduces_sail_area_beyond_holes(rasterizer, frigate):
    holed, ragged = (
        get_opaque_mask(
            rasterizer(
                create_posed_state(frigate, canvas=1, sail_holes=20, drive=drive),
                create_telephoto_camera((1, -1, 0)),
            )
        )
        for drive in (1, 0.7)
    )
    assert 0.8 * holed.sum() < ragged.sum() < 0.98 * holed.sum()


def test_casualties_darken_hull_and_remove_port_lids(rasterizer, frigate):
    opened = {"starboard": get_manned_battery(frigate)}
    intact, light, heavy = (
        rasterizer(create_posed_state(frigate, canvas=0, casualties=count, **opened), STARBOARD_VIEW)
        for count in (0, 40, 110)
    )
    hull = np.s_[235:265]
    assert intact[hull].mean() > light[hull].mean() > heavy[hull].mean()
    assert get_red_mask(heavy[hull]).sum() < 0.85 * get_red_mask(intact[hull]).sum(), (
        "an open lid shows its red lining"
    )


def test_struck_ship_has_tilted_yards_and_loose_sails(rasterizer, frigate):
    fighting, striking, struck = (
        get_opaque_mask(
            rasterizer(create_posed_state(frigate, canvas=0, struck_at_s=at_s, time_s=60), ASTERN)
        )
        for at_s in (None, 59.9, 20)
    )
    assert (fighting ^ striking).sum() < 0.02 * fighting.sum()
    assert struck.sum() > 1.2 * fighting.sum()
    assert (fighting & ~struck)[:, :195].sum() > 10, "the yardarms have left their places"


def test_hit_decal_has_dark_centre_and_grey_horizontal_splinters(rasterizer, frigate):
    camera = Camera((26, 2, 1.2), (6, 2, 1.2), 12)
    intact, hit = (
        rasterizer(create_posed_state(frigate, hits=hits), camera)[..., :3] for hits in ([], [(2, 6.1, 1.2)])
    )
    assert np.median(hit[235:245, 235:245]) < 0.8 * np.median(intact[235:245, 235:245])
    splinters = (hit - intact).min(axis=-1) > 25
    rows, columns = np.nonzero(splinters)
    assert np.ptp(columns) > 1.5 * np.ptp(rows)
    red, _, blue = np.median(hit[splinters], axis=0)
    assert blue > 0.75 * red


@pytest.mark.parametrize(("along_m", "z_m"), [(-15.0, 1.0), (2.0, 1.75), (12.0, 3.6)])
def test_hit_decal_is_at_hit_position_on_one_side_only(rasterizer, frigate, along_m, z_m):
    intact, hit = create_posed_state(frigate), create_posed_state(frigate, hits=[(along_m, 6.1, z_m)])
    decal = get_changed_mask(rasterizer(hit, STARBOARD_VIEW), rasterizer(intact, STARBOARD_VIEW))
    assert is_mask_near(decal, STARBOARD_VIEW, (6, along_m, z_m), 0.4)
    assert decal.sum() < 150
    assert not get_changed_mask(rasterizer(hit, PORT_VIEW), rasterizer(intact, PORT_VIEW)).any()


def test_raking_hit_leaves_decal_on_stern(rasterizer, frigate):
    length_m = frigate.snapshot().ships[0].length_m
    camera = create_telephoto_camera((0, -1, 0), (0, -length_m / 2, 4), 20)
    decal = get_changed_mask(
        rasterizer(create_posed_state(frigate, hits=[(-length_m / 2, -3, 4.2)]), camera),
        rasterizer(create_posed_state(frigate), camera),
    )
    assert is_mask_near(decal, camera, (-2, -length_m / 2, 4.3), 0.5)


def test_simulated_broadside_leaves_decals(rasterizer):
    ships = [
        ShipSetup(
            "frigate", side, commander="player", x_m=x_m, y_m=0, heading_deg=0, sail="none", frozen=True
        )
        for side, x_m in (("crown", 0), ("cabal", -40))
    ]
    battle = Battle(Setup(ships=ships))
    no_marks = battle.snapshot().marks
    battle.command(1, GunOrder("starboard", "fire-at-will"))
    while battle.snapshot().ships[1].tally.hull_hits < 8:
        assert battle.time_s < 900
        battle.run(seconds=1)
    snapshot, camera = battle.snapshot(), Camera((-30, 0, 4), (0, 0, 4), 80)
    decals = get_changed_mask(
        rasterizer(InterpolatedState.from_snapshot(snapshot), camera),
        rasterizer(InterpolatedState.from_snapshot(FakeSnapshot(snapshot, marks=no_marks)), camera),
    )
    assert ndimage.label(decals)[1] >= 4


def test_manning_battery_opens_only_its_port_lids(rasterizer):
    battle = create_solo_battle("seventy-four")
    closed = create_posed_state(battle)
    opened = create_posed_state(battle, starboard=get_manned_battery(battle))
    lids = get_changed_mask(rasterizer(opened, STARBOARD_VIEW), rasterizer(closed, STARBOARD_VIEW))
    hull = HullSurface.from_class(battle.snapshot().ships[0].particulars)
    for gun in (port.gun for port in hull.decks.ports if port.has_lid):
        assert is_mask_near(lids, STARBOARD_VIEW, hull.find_point(gun.along_m, gun.height_m + 0.5), 0.6)
    assert not get_changed_mask(rasterizer(opened, PORT_VIEW), rasterizer(closed, PORT_VIEW)).any()


@pytest.mark.parametrize("wind_deg", [-90, 90])
def test_flags_stream_away_from_the_apparent_wind(rasterizer, frigate, wind_deg):
    pixels = rasterizer(
        create_posed_state(frigate, canvas=0, apparent_wind_deg=wind_deg, apparent_wind_kn=15), ASTERN
    )
    aloft = get_red_mask(pixels)[ALOFT]
    assert (get_mean_x(aloft) - SILHOUETTE_SIZE[0] / 2) * np.sign(wind_deg) < -10


def test_struck_ship_lowers_ensign_and_hoists_white_flag(rasterizer, frigate):
    def render_flags(struck_at_s):
        state = create_posed_state(frigate, canvas=0, apparent_wind_kn=15, struck_at_s=struck_at_s, time_s=60)
        return rasterizer(state, ABEAM)[ALOFT]

    fighting, lowering, struck = render_flags(None), render_flags(58.5), render_flags(50)
    ensign = get_red_mask(fighting)
    assert ensign.sum() > 300
    assert (ensign & get_red_mask(lowering)).sum() < ensign.sum() / 2
    assert not get_red_mask(struck).any()
    assert np.median(struck[ensign][:, :3].min(axis=-1)) > 120


def test_ensigns_differ_in_pattern_as_well_as_colour(rasterizer):
    crown, cabal = (
        rasterizer(
            create_posed_state(create_solo_battle("frigate", side=side), canvas=0, apparent_wind_kn=15), ABEAM
        )[ALOFT]
        for side in ("crown", "cabal")
    )
    flags = get_changed_mask(crown, cabal)
    light = [pixels[flags][:, 1] > 110 for pixels in (crown, cabal)]
    assert all(0.1 < mask.mean() < 0.6 for mask in light)
    assert (light[0] ^ light[1]).mean() > 0.15


def test_lod_switch_does_not_pop(rasterizer, frigate):
    state = create_posed_state(frigate, canvas=2, fore=(20, 1), main=(20, 1), apparent_wind_deg=60)
    fov_deg = 40
    direction = np.array([0.6, -0.77, 0.2])
    direction /= np.linalg.norm(direction)
    switch_m = LOD_FADE_M[0][1] / math.tan(math.radians(fov_deg) / 2)
    near, far = (
        rasterizer(state, Camera(direction * (switch_m + step), (0, 0, 20), fov_deg))
        for step in (-0.05, 0.05)
    )
    assert (np.abs(near - far).max(axis=-1) > 40).sum() < 0.04 * get_opaque_mask(near).sum()


@pytest.mark.parametrize(
    ("rig", "masts", "decks"),
    [("square", 3, {"upper": (7, 20), "quarterdeck": (13, 6)}), ("cutter", 2, {"upper": (6, 14)})],
    ids=["ship-sloop", "schooner"],
)
def test_custom_class_is_drawn_with_its_dimensions(rasterizer, tmp_path, rig, masts, decks):
    file = create_ship_file(rig=rig, masts=masts, decks=decks, length_ft=115, beam_ft=30, mast_height_ft=125)
    (tmp_path / "ships").mkdir()
    (tmp_path / "ships" / "stranger.json").write_text(json.dumps(file))
    battle = create_solo_battle("stranger", rules=load_rules(tmp_path))
    particulars = battle.snapshot().ships[0].particulars
    bare, full = (
        get_opaque_mask(rasterizer(create_posed_state(battle, canvas=level), ABEAM)) for level in (0, 2)
    )

    def get_pixel_row(height_m):
        return round(ABEAM.project((0, 0, height_m), SILHOUETTE_SIZE)[1])

    m_per_px = 90 / SILHOUETTE_SIZE[0]
    assert bare[get_pixel_row(1.2)].sum() * m_per_px == pytest.approx(particulars.length_m, rel=0.08)
    assert (get_pixel_row(0) - np.nonzero(bare)[0].min()) * m_per_px == pytest.approx(
        particulars.mast_height_m, rel=0.05
    )
    assert all(is_mask_near(bare, ABEAM, (0, y, 8), 0.6) for y in get_mast_positions_m(particulars))
    assert full.sum() > 1.5 * bare.sum()
    closed = create_posed_state(battle)
    opened = create_posed_state(battle, starboard=get_manned_battery(battle))
    lids = get_changed_mask(rasterizer(opened, STARBOARD_VIEW), rasterizer(closed, STARBOARD_VIEW))
    assert ndimage.label(lids.any(axis=0))[1] == decks["upper"][1] // 2


def test_a_battle_with_no_ships_draws_nothing(rasterizer):
    assert not rasterizer(InterpolatedState.from_snapshot(Battle(Setup(ships=[])).snapshot()), ABEAM).any()
