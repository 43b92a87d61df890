import numpy as np
import pytest

from navalsim_core import Battle, Helm, Setup, ShipSetup
from navalsim_view.interpolation.state import InterpolatedState


def create_battle(**options):
    return Battle(Setup(ships=[ShipSetup("frigate", "crown", commander="player", x_m=0, y_m=0, **options)]))


def sample_states(battle, count, seconds):
    for _ in range(count):
        battle.run(seconds=seconds)
        yield InterpolatedState.from_snapshot(battle.snapshot())


def test_interpolation_is_linear_and_wraps_heading_past_north():
    battle = create_battle(heading_deg=1, speed_kn=8)
    battle.command(0, Helm(-1.0))
    before = battle.snapshot()
    battle.run(seconds=10)
    after = battle.snapshot()
    assert after.ships[0].heading_deg > 270

    midpoint = InterpolatedState(before, after, 0.5)
    assert midpoint.time_s == pytest.approx(5)
    assert midpoint.y_m[0] == pytest.approx(after.ships[0].y_m / 2)
    assert midpoint.heading_deg[0] == pytest.approx((361 + after.ships[0].heading_deg) / 2 % 360)
    rotation = midpoint.matrices[0, :3, :3]
    assert rotation @ rotation.T == pytest.approx(np.identity(3))
    assert np.degrees(np.arctan2(*rotation[:2, 1])) % 360 == pytest.approx(midpoint.heading_deg[0])
    assert InterpolatedState(before, after, 0).matrices == pytest.approx(
        InterpolatedState.from_snapshot(before).matrices
    )
    assert InterpolatedState(before, after, 1).matrices == pytest.approx(
        InterpolatedState.from_snapshot(after).matrices
    )


@pytest.mark.parametrize(("heading_deg", "end"), [(180, (0, 22)), (90, (12, 0))], ids=["pitch", "roll"])
def test_hull_height_correlates_with_wave_height(heading_deg, end):
    hull, water = [], []
    for state in sample_states(create_battle(heading_deg=heading_deg, sail="none", frozen=True), 60, 0.5):
        points = np.linspace((0, 0, 0, 1), (*end, 0, 1), 9) @ state.matrices[0].T
        hull.append(points[:, 2].mean())
        water.append(state.swell.get_height_m(points[:, :2], state.time_s).mean())
    assert np.ptp(hull) > 0.3
    assert np.corrcoef(hull, water)[0, 1] > 0.85


@pytest.mark.parametrize("heading_deg", [90, 270])
def test_heel_is_to_leeward_and_increases_with_sail(heading_deg):
    def measure_heel(sail):
        battle = create_battle(heading_deg=heading_deg, speed_kn=6, sail=sail)
        return -np.mean([state.matrices[0, 1, 2] for state in sample_states(battle, 60, 0.5)])

    assert measure_heel("full") > measure_heel("topsails") > 0.01 > abs(measure_heel("none"))
