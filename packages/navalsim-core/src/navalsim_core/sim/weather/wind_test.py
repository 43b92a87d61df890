import numpy as np
import pytest

from navalsim_core import Battle, Conditions, NavalsimError, Setup, ShipSetup
from navalsim_core.units import KNOT_MS


def create_empty_battle(seed=0, **conditions):
    return Battle(
        Setup([], seed, conditions=Conditions(**{"weather": "shifting", "wind_kn": 20, **conditions}))
    )


def record_series(battle, seconds, interval_s, get_value):
    return np.array(
        [battle.run(seconds=interval_s) or get_value(battle.snapshot()) for _ in range(seconds // interval_s)]
    )


def wrap_180(angle_deg):
    return (angle_deg + 180) % 360 - 180


def test_steady_weather_never_changes_and_has_no_gusts():
    battle = create_empty_battle(weather="steady", wind_from_deg=250)
    before = battle.snapshot().wind
    battle.run(seconds=1000)
    assert battle.snapshot().wind == before
    assert [set(values) for values in battle.snapshot().wind_at([0, 300], [0, 70])] == [{250}, {20}]


def test_gust_strength_deflection_and_duration_are_in_range():
    def get_gust(snapshot):
        from_deg, speed_kn = snapshot.wind_at(0, 0)
        return wrap_180(from_deg - snapshot.wind.from_deg), speed_kn / snapshot.wind.speed_kn

    turns_deg, strengths = record_series(create_empty_battle(), 3600, 1, get_gust).T
    assert strengths.mean() == pytest.approx(1, abs=0.02)
    assert 1.27 < strengths.max() < 1.34
    assert 8 < abs(turns_deg).max() <= 10
    starts, ends = (np.flatnonzero(np.diff([0, *(strengths > 1.15), 0]) == edge) for edge in (1, -1))
    assert 3 < np.median(ends - starts) < 30


@pytest.mark.parametrize("seed", range(3))
def test_wind_direction_has_periods_of_10_to_20_and_2_to_3_minutes(seed):
    swing_deg = record_series(
        create_empty_battle(seed), 14_400, 20, lambda snapshot: wrap_180(snapshot.wind.from_deg)
    )
    power, frequencies = (
        abs(np.fft.rfft(swing_deg * np.hanning(len(swing_deg)))),
        np.fft.rfftfreq(len(swing_deg), 20),
    )
    long_s, short_s = (
        1 / frequencies[np.argmax(power * (frequencies > 1 / max_period_s))] for max_period_s in (14_400, 400)
    )
    assert (580 < long_s < 1250, 118 < short_s < 182) == (True, True)


def test_gusts_move_with_air_drift():
    battle = create_empty_battle(wind_from_deg=70)
    battle.run(seconds=100)
    earlier = battle.snapshot()
    battle.run(seconds=30)
    (east_m, north_m), later = np.diff(battle.snapshot().drift_m([100, 130])), battle.snapshot()
    assert np.hypot(east_m, north_m) == pytest.approx(30 * 20 * KNOT_MS, rel=0.001)
    assert earlier.wind_at(-east_m, -north_m)[1] == pytest.approx(later.wind_at(0, 0)[1], abs=0.01)
    assert np.array(earlier.drift_m(90)) == pytest.approx(later.drift_m(90), abs=0.05)


def test_weather_depends_on_seed_but_not_on_ships():
    def simulate_weather(ships, seed=5):
        battle = Battle(Setup(ships, seed, ruleset="extended", conditions=Conditions(weather="rising")))
        battle.run(seconds=600)
        return battle.snapshot().wind, np.array(battle.snapshot().wind_at(40, 900)).tolist()

    assert (
        simulate_weather([])
        == simulate_weather([ShipSetup("frigate", "crown"), ShipSetup("brig", "cabal")])
        != simulate_weather([], 6)
    )


@pytest.mark.parametrize(
    ("wind_kn", "height_m"), [(5, 0.2), (13.5, 1), (19, 2), (30.5, 4), (37, 5.5), (51.5, 9)]
)
def test_developed_sea_height_matches_beaufort_scale(wind_kn, height_m):
    assert create_empty_battle(wind_kn=wind_kn).snapshot().wind.sea_m == pytest.approx(height_m, rel=0.21)


def test_sea_growth_matches_jonswap_at_30x_real_time():
    battle = create_empty_battle(wind_kn=19)
    battle._engine.world["weather"]["sea_m"] = 0
    for hours, height_m in ((1, 0.3), (6, 1.2)):
        battle.run(seconds=hours * 120 - battle.time_s)
        assert battle.snapshot().wind.sea_m == pytest.approx(height_m, rel=0.06)


def test_rising_wind_veers_reports_trend_and_sea_lags():
    battle = create_empty_battle(weather="rising")
    battle.run(seconds=600)
    wind = battle.snapshot().wind
    assert (wind.speed_kn, wind.risen_kn) == pytest.approx((27, 1.05), abs=0.01)
    assert (
        create_empty_battle().snapshot().wind.sea_m
        < wind.sea_m
        < create_empty_battle(wind_kn=27).snapshot().wind.sea_m
    )
    battle.run(seconds=600)
    (shifting := create_empty_battle()).run(seconds=1200)
    assert wrap_180(battle.snapshot().wind.from_deg - shifting.snapshot().wind.from_deg) == pytest.approx(30)


@pytest.mark.parametrize("positions", [("a", 0), (float("nan"), 0), ([1, 2], [1, 2, 3])])
def test_wind_at_rejects_invalid_positions(positions):
    with pytest.raises(NavalsimError, match="x_m"):
        create_empty_battle().snapshot().wind_at(*positions)
