import numpy as np
import pytest

from navalsim_core import Battle, Conditions, Setup, ShipSetup, load_rules
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.interpolation.swell import create_swell
from navalsim_view.testing.wind import create_wind

DISTANT_POINTS = 20_000 + np.random.default_rng(1).uniform(0, 3000, (2000, 2))


def sample_gale_states(ship_class, heading_deg):
    """Yield states of a `ship_class` under topsails in 6 m waves."""
    ship = ShipSetup(
        ship_class, "crown", commander="player", x_m=0, y_m=0, heading_deg=heading_deg, sail="topsails"
    )
    conditions = Conditions(wind_kn=40, wind_from_deg=20, weather="steady")
    battle = Battle(Setup([ship], conditions=conditions))
    assert battle.snapshot().wind.sea_m > 6
    for _ in range(100):
        battle.run(seconds=0.7)
        yield InterpolatedState.from_snapshot(battle.snapshot())


@pytest.mark.parametrize("sea_m", [0.2, 1, 2.2, 4, 6, 11])
@pytest.mark.parametrize("from_deg", [0, 22, 200])
def test_swell_accounts_for_most_of_significant_wave_height(sea_m, from_deg):
    heights_m = create_swell(create_wind(from_deg, 20, sea_m)).get_height_m(DISTANT_POINTS, 100)
    assert 0.75 * sea_m < 4 * heights_m.std() < 1.05 * sea_m


def test_waves_travel_downwind():
    for from_deg in range(0, 360, 7):
        swell = create_swell(create_wind(from_deg, 20, 2.2))
        east, north = swell.amplitudes_m**2 @ (swell.wave_vectors / np.hypot(*swell.wave_vectors.T)[:, None])
        assert abs((np.degrees(np.arctan2(east, north)) - from_deg) % 360 - 180) < 16


def test_distant_surface_is_continuous_under_wind_changes():
    fractions = np.linspace(0, 1, 3700)
    heights_m = [
        create_swell(create_wind(370 * t % 360, 20, 6 * t)).get_height_m(DISTANT_POINTS[:20], 100)
        for t in fractions
    ]
    assert np.abs(np.diff(heights_m, axis=0)).max() < 0.08


@pytest.mark.parametrize("ship_class", load_rules().classes)
@pytest.mark.parametrize("heading_deg", [100, 200])
def test_hull_stays_above_water_in_gale(ship_class, heading_deg):
    for state in sample_gale_states(ship_class, heading_deg):
        length_m, _, side_m, _ = state.sizes_m[0]
        waist = np.linspace((0, -0.4 * length_m, side_m, 1), (0, 0.4 * length_m, side_m, 1), 9)
        waist = waist @ state.matrices[0].T
        assert np.all(waist[:, 2] > state.swell.get_height_m(waist[:, :2], state.time_s) + 0.3 * side_m)


def test_extended_heel_matches_simulation_and_is_smooth():
    ship = ShipSetup("frigate", "crown", commander="player", x_m=0, y_m=0, heading_deg=90, sail="full")
    battle = Battle(Setup([ship], ruleset="extended", conditions=Conditions(wind_kn=22, weather="shifting")))
    heels_deg = []
    for _ in range(400):
        battle.step()
        heels_deg.append(InterpolatedState.from_snapshot(snapshot := battle.snapshot()).heel_deg[0])
        assert heels_deg[-1] == snapshot.ships[0].heel_deg
    assert heels_deg[-1] > 3
    assert np.abs(np.diff(heels_deg, 2)).max() < 0.02
