"""Tests of dismasted ships, heading north on a transparent background."""

from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

from navalsim_core import Battle, Modifier, Setup, ShipSetup, load_rules
from navalsim_view.camera.camera import Camera
from navalsim_view.interpolation.spar_animation import SINK_DURATION_S
from navalsim_view.render.ship.flags import hoists
from navalsim_view.render.ship.model.model import Model
from navalsim_view.render.ship.wreck import Wreck
from navalsim_view.testing.pixels import (
    ABEAM,
    ASTERN,
    SILHOUETTE_SIZE,
    create_telephoto_camera,
    get_opaque_mask,
    get_red_mask,
    is_mask_near,
)
from navalsim_view.testing.posed_ships import create_posed_state, create_solo_battle

pytestmark = pytest.mark.needs_gl

EXAMPLES = next(path / "examples" for path in Path(__file__).parents if (path / "examples").is_dir())
RULES = load_rules(EXAMPLES / "sloop").under("extended")
SPARS = [
    (key, mast, name)
    for key, particulars in RULES.classes.items()
    for mast in range(particulars.masts)
    for name in ("topmast", "lower")
]
SUNK_FALL = ("port", 1.0, 10.0)


def create_battle(key):
    return create_solo_battle(key, rules=RULES, ruleset="extended")


def count_floating_parts(pixels):
    """Return the number of connected regions in `pixels` other than the ship itself."""
    return ndimage.label(ndimage.binary_dilation(get_opaque_mask(pixels), iterations=2))[1] - 1


@pytest.mark.parametrize("key", RULES.classes)
def test_model_masts_match_mast_plan(key):
    particulars = RULES.classes[key]
    model = Model.from_class(particulars)
    for plan, heads, path in zip(particulars.mast_plan, model.heads, model.climb_paths, strict=True):
        assert heads[:2, 2] == pytest.approx([plan.stump_m, plan.cap_m])
        assert plan.truck_m <= heads[2, 2] <= plan.truck_m + 1  # the pole stands above it
        assert heads[0, 1] == pytest.approx(plan.along_m, abs=0.4)
        assert path.rim[2] < plan.cap_m


@pytest.mark.parametrize(("key", "mast", "name"), SPARS)
def test_lost_spar_leaves_stump_and_no_floating_parts(rasterizer, key, mast, name):
    battle, particulars = create_battle(key), RULES.classes[key]
    stump, cap, truck = Model.from_class(particulars).heads[mast]
    furled, full_sail = (
        create_posed_state(
            battle,
            canvas=canvas,
            staysails=canvas / 2,
            aloft=1,
            sail="topsails",
            falls=[(mast, name, *SUNK_FALL)],
        )
        for canvas in (0, 2)
    )
    camera = create_telephoto_camera(
        (1, 0.5, 0), (0, 0, 0.5 * particulars.mast_height_m), 1.9 * particulars.mast_height_m
    )
    assert count_floating_parts(rasterizer(full_sail, camera, rigging=True)) == 0

    intact, damaged = (
        get_opaque_mask(rasterizer(state, ABEAM)) for state in (create_posed_state(battle, canvas=0), furled)
    )
    remaining = cap if name == "topmast" else stump
    removed = 0.7 * cap + 0.3 * truck if name == "topmast" else 0.3 * stump + 0.7 * cap
    assert is_mask_near(intact, ABEAM, removed, 0.5)
    assert not is_mask_near(damaged, ABEAM, removed, 0.5)
    assert is_mask_near(
        damaged, ABEAM, remaining + np.array([0, 0, 0.4]), 0.6
    )  # a topmast stands before its cap


@pytest.mark.parametrize("key", RULES.classes)
@pytest.mark.parametrize("far", [False, True])
def test_fully_dismasted_ship_shows_only_ensign_aloft(rasterizer, key, far):
    particulars = RULES.classes[key]
    falls = [(mast, "lower", *SUNK_FALL) for mast in range(particulars.masts)]
    state = create_posed_state(
        create_battle(key), canvas=2, staysails=1, aloft=1, sail="none", apparent_wind_kn=15, falls=falls
    )
    camera = Camera((620, 0, 20), (0, 0, 20), 40) if far else ABEAM
    pixels = rasterizer(state, camera, rigging=True)
    model = Model.from_class(particulars)
    _, cap_row, _ = camera.project(
        (0, 0, max(model.heads[:, 1, 2].min(), model.jury_ensign.head[2] + 2)), SILHOUETTE_SIZE
    )
    assert not get_opaque_mask(pixels)[: int(cap_row)].any()
    assert far or is_mask_near(get_red_mask(pixels), camera, model.jury_ensign.head, 1.5)


@pytest.mark.parametrize("name", ["topmast", "lower"])
@pytest.mark.parametrize(("side", "sign"), [("port", -1), ("starboard", 1)])
def test_wreck_lies_on_fall_side_and_covers_guns(rasterizer, name, side, sign):
    battle = create_battle("frigate")
    state = create_posed_state(battle, canvas=1, falls=[(1, name, side, 30.0, None)])
    mask = get_opaque_mask(rasterizer(state, create_telephoto_camera((0, -0.001, 1), (0, 0, 0), 100)))
    out_m = sign * (np.nonzero(mask)[1] - SILHOUETTE_SIZE[0] / 2) * 100 / SILHOUETTE_SIZE[0]
    assert out_m.max() > 19 > -out_m.min()
    assert not is_mask_near(get_opaque_mask(rasterizer(state, ASTERN)), ASTERN, (sign * 22, 0, 12), 5)

    camera = create_telephoto_camera((sign, 0, 0), (0, -4, 3.5), 8)
    intact, masked = (
        rasterizer(variant, camera)[200:280, :, :3].min(axis=-1)
        for variant in (create_posed_state(battle, canvas=1), state)
    )
    assert (masked > 90).mean() > (intact > 90).mean() + 0.3


@pytest.mark.parametrize("name", ["topmast", "lower"])
def test_masthead_path_is_continuous_until_sunk(name):
    battle, falls = create_battle("frigate"), [(1, name, "port", 1.0, 15.0)]
    plan = RULES.classes["frigate"].mast_plan[1]
    truck = np.array([0, plan.along_m, plan.truck_m, 1])
    times_s = np.arange(0.9, 15 + SINK_DURATION_S, 0.05)
    path = np.array(
        [
            Wreck.from_state(create_posed_state(battle, time_s=time_s, falls=falls), 0).matrices[4] @ truck
            for time_s in times_s
        ]
    )
    assert path[0] == pytest.approx(truck)
    assert np.linalg.norm(np.diff(path, axis=0), axis=1).max() < 4.5
    assert path[-1, 0] < -20
    assert path[-1, 2] < -2


def test_signals_fly_from_highest_remaining_spar():
    heads = Model.from_class(RULES.classes["frigate"]).heads
    lost = []
    for mast, name, expected in ((1, "topmast", (0, 2)), (0, "lower", (2, 2)), (2, "topmast", (1, 1))):
        lost.append((mast, name, "port", 10.0 * (len(lost) + 1), None))
        falls = create_posed_state(create_battle("frigate"), falls=lost).spar_falls[0]
        position, since_s = hoists.find_highest_point(heads, falls)
        assert position.tolist() == heads[expected].tolist()
        assert since_s == max(fall.lands_at_s for fall in falls)


def test_wreck_is_drawn_under_launch_rules_when_a_modifier_lets_masts_fall(frame_renderer):
    options = {"x_m": 0, "y_m": 0, "frozen": True, "modifiers": [Modifier("mast_frailty", add=1)]}
    battle = Battle(Setup(ships=[ShipSetup("brig", "crown", **options)]))
    battle.run(seconds=60)
    intact, wrecked = (
        frame_renderer(create_posed_state(battle, falls=falls), ABEAM)
        for falls in ((), [(0, "lower", "port", 30.0, None)])
    )
    assert wrecked != intact
