import numpy as np
import pytest

from navalsim_core import GunOrder
from navalsim_core.testing.battles import (
    CLASSES,
    NEVER_STRIKES,
    create_battle,
    get_ship,
    make_ship,
    run_until,
)

LEVERS = {"dispersion": 2.7, "casualties": 0, "reload": 0.02}


def get_reach(ship_class, **levers):
    return create_battle(make_ship(ship_class), **LEVERS | levers).snapshot().reach(0)


@pytest.mark.parametrize("ship_class", CLASSES)
@pytest.mark.parametrize(("range_field", "hit_rate"), [("close_m", 1 / 2), ("worthwhile_m", 1 / 5)])
def test_simulated_hit_rate_matches_estimate(ship_class, range_field, hit_rate):
    battle = create_battle(make_ship(ship_class), **LEVERS)
    y_m = -getattr(get_reach(ship_class), range_field) - get_ship(battle).beam_m / 2
    target = make_ship(ship_class, "cabal", y_m=y_m, frozen=True, modifiers=NEVER_STRIKES)
    battle = create_battle(make_ship(ship_class, frozen=True), target, **LEVERS)
    battle.command(0, GunOrder("starboard", "fire-at-will"))
    run_until(battle, lambda snapshot: snapshot.ships[0].tally.shots > 1500, interval_s=20, timeout_s=2000)
    tally = get_ship(battle).tally
    assert tally.hull_hits / tally.shots == pytest.approx(hit_rate, rel=0.25)


@pytest.mark.parametrize("ship_class", CLASSES)
def test_hit_rate_decreases_with_range_to_zero(ship_class):
    reach = get_reach(ship_class)
    ranges_m, hit_rates = np.transpose(reach.hit_shares)
    assert (np.diff(ranges_m) > 0).all()
    assert (np.diff(hit_rates) <= 0).all()
    assert hit_rates[0] > 0.99
    assert np.interp([reach.close_m, reach.worthwhile_m], ranges_m, hit_rates) == pytest.approx([0.5, 0.2])
    assert reach.hit_shares[-1] == pytest.approx((reach.greatest_m, 0))


def test_carronades_have_shorter_reach_than_long_guns():
    brig, frigate = get_reach("brig"), get_reach("frigate")
    assert brig.close_m < brig.worthwhile_m < frigate.worthwhile_m < frigate.greatest_m


def test_zero_dispersion_extends_reach_to_max_range():
    reach = get_reach("frigate", dispersion=0)
    assert reach.worthwhile_m == pytest.approx(reach.greatest_m, rel=0.1)
