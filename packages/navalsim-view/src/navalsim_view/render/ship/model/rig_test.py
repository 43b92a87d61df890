"""Tests of mixed rigs, staysails and closed ports, on ships heading north on a transparent background."""

import numpy as np
import pytest
from attrs import evolve

from navalsim_core import load_rules
from navalsim_view.camera.camera import Camera
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.ship import guns
from navalsim_view.render.ship.builders.sails import GAFF
from navalsim_view.render.ship.model.model import Model
from navalsim_view.testing.pixels import ABEAM, ABOVE, ASTERN, SILHOUETTE_SIZE, get_opaque_mask, is_mask_near
from navalsim_view.testing.posed_ships import FakeSnapshot, create_posed_state, create_solo_battle

pytestmark = pytest.mark.needs_gl

CLASSES = load_rules().under("extended").classes


def create_brigantine(gaff_groups, masts=2):
    """Create a battle with one brigantine, whose `gaff_groups` are rigged fore-and-aft."""
    overlay = {
        "rigs": {"brigantine": {"fore_and_aft": gaff_groups}},
        "ships": {"brigantine": {"masts": masts}},
    }
    return create_solo_battle("brigantine", rules=load_rules({"extended": overlay}), ruleset="extended")


def render_staysail_mask(render, battle, camera=ABEAM, hoisted=1, **pose):
    """Return a mask of the pixels that staysails add to a ship with no other sail set."""
    pose = {"canvas": 0, "apparent_wind_deg": 70} | pose
    bare, with_staysails = (
        get_opaque_mask(render(create_posed_state(battle, staysails=level, **pose), camera))
        for level in (0, hoisted)
    )
    return with_staysails & ~bare


@pytest.mark.parametrize("masts", [1, 2, 3])
@pytest.mark.parametrize("gaff_groups", [[], ["main"], ["fore"], ["fore", "main"]], ids=str)
def test_mast_rig_matches_its_sail_group(rasterizer, gaff_groups, masts):
    battle = create_brigantine(gaff_groups, masts)
    particulars = battle.snapshot().ships[0].particulars
    cloth = Model.from_class(particulars).far.sail.vertices
    with_yards = {(int(joint) // 8 - 1) // 2 for joint in cloth["joint"][cloth["surface"][:, 3] < GAFF, 0]}
    groups = ["fore" if plan.name == "fore" else "main" for plan in particulars.mast_plan]
    assert with_yards == {mast for mast, group in enumerate(groups) if group not in gaff_groups}
    assert render_staysail_mask(rasterizer, battle).any()


@pytest.mark.parametrize("angle_deg", [-45, 45])
@pytest.mark.parametrize(
    ("gaff_groups", "group", "mast", "out_m"),
    [(["main"], "main", 1, 17), (True, "main", 1, 17), (True, "fore", 0, 9)],
)
def test_boom_angle_matches_its_sail_group(rasterizer, gaff_groups, group, mast, out_m, angle_deg):
    battle = create_brigantine(gaff_groups)
    mask = get_opaque_mask(rasterizer(create_posed_state(battle, canvas=0, **{group: (angle_deg, 0)}), ABOVE))
    along_m = battle.snapshot().ships[0].particulars.mast_plan[mast].along_m
    x, y = -out_m * np.sin(np.radians(angle_deg)), along_m - out_m * np.cos(np.radians(angle_deg))
    assert is_mask_near(mask, ABOVE, (x, y, 4), 0.8)
    assert not is_mask_near(mask, ABOVE, (-x, y, 4), 0.8)


def test_brigantine_has_sharper_bow_and_more_rake_than_brig():
    def measure_shape(key):
        model = Model.from_class(CLASSES[key])
        run, rise = (model.heads[:, 0] - model.heads[:, 1])[:, 1:].T
        return model.hull.get_point(0.7, 0.5)[0] / model.hull.beam_m, -run / rise

    (bow, rakes), (brigs_bow, brigs_rakes) = measure_shape("brigantine"), measure_shape("brig")
    assert bow < 0.9 * brigs_bow
    assert rakes.min() > 1.5 * brigs_rakes.max()


@pytest.mark.parametrize("key", CLASSES)
def test_staysails_rise_gradually_and_are_visible_at_long_range(rasterizer, key):
    battle = create_solo_battle(key, ruleset="extended")
    areas = np.array(
        [render_staysail_mask(rasterizer, battle, hoisted=level).sum() for level in np.linspace(0, 1, 11)]
    )
    assert areas[-1] > 300
    assert -0.01 < np.diff(areas).min() / areas[-1] < np.diff(areas).max() / areas[-1] < 0.35
    assert render_staysail_mask(rasterizer, battle, Camera((620, 0, 20), (0, 0, 20), 40)).any()


@pytest.mark.parametrize("wind_deg", [-70, 70])
def test_staysails_belly_to_leeward(rasterizer, wind_deg):
    mask = render_staysail_mask(
        rasterizer, create_solo_battle("brig", ruleset="extended"), ASTERN, apparent_wind_deg=wind_deg
    )
    to_windward = np.sign(wind_deg) * (np.nonzero(mask)[1] - SILHOUETTE_SIZE[0] / 2)
    assert (to_windward < 0).mean() > 0.95


def test_staysails_hang_slack_with_the_wind_astern(rasterizer):
    battle = create_solo_battle("brigantine", ruleset="extended")

    def measure_area_and_flutter(wind_deg):
        first, second = (
            render_staysail_mask(rasterizer, battle, apparent_wind_deg=wind_deg, time_s=time_s)
            for time_s in (60, 60.25)
        )
        return first.sum(), (first ^ second).sum()

    (full_area, full_flutter) = measure_area_and_flutter(100)
    (slack_area, slack_flutter) = measure_area_and_flutter(165)
    assert slack_area < full_area
    assert slack_flutter > 3 * full_flutter


@pytest.mark.parametrize(
    ("mast", "name", "expected"),
    [(0, "topmast", [0, 1]), (0, "lower", [0]), (1, "topmast", [0, 3]), (1, "lower", [3])],
)
def test_staysail_is_lost_with_either_spar_of_its_stay(rasterizer, mast, name, expected):
    """`expected` indexes the main, main topmast and main topgallant staysails and the flying jib."""
    battle = create_solo_battle("brigantine", ruleset="extended")
    centres = (
        Model.from_class(CLASSES["brigantine"])
        .near.staysail.vertices["position"]
        .reshape(4, 13, 13, 3)[:, 8, 6]
    )
    mask = render_staysail_mask(rasterizer, battle, falls=[(mast, name, "port", 1.0, 10.0)])
    assert [i for i, centre in enumerate(centres) if is_mask_near(mask, ABEAM, centre, 0.5)] == expected


def test_only_ports_shut_by_the_sea_have_closed_lids():
    snapshot = create_solo_battle("seventy-four", ruleset="extended").snapshot()
    ship = snapshot.ships[0]
    ship = evolve(ship, port=evolve(ship.port, manned=True), starboard=evolve(ship.starboard, manned=True))
    shut = np.array([gun.deck == "lower" and gun.battery == "port" for gun in ship.particulars.guns])
    state = InterpolatedState.from_snapshot(
        FakeSnapshot(snapshot, ships=(ship,), guns=evolve(snapshot.guns, port_shut=shut.astype(int)))
    )
    assert guns.pack_loading(state)[:, 3].tolist() == (~shut).tolist()
