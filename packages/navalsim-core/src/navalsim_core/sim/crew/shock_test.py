import pytest

from navalsim_core import GunOrder
from navalsim_core.testing.battles import (
    create_extended_battle,
    get_ship,
    load_feature_rules,
    make_ship,
    run_until,
)
from navalsim_core.testing.damage import fell_masts


def measure_loss_per_casualty(rules, heading_deg=90, can_reply=False, seconds=60):
    """Return the morale lost per casualty by a ship under fire from the south."""
    target = make_ship("first-rate", heading_deg=heading_deg, frozen=True)
    battle = create_extended_battle(rules, target, make_ship("brig", "cabal", y_m=-70, frozen=True))
    battle.command(1, GunOrder("port", "fire-at-will"))
    battle.command(0, GunOrder("starboard", "load" if can_reply else "stand-down"))
    battle.run(seconds=seconds)
    return (1 - get_ship(battle).morale) / get_ship(battle).casualties


def test_rake_increases_morale_loss_per_casualty():
    rules, baseline = load_feature_rules(rake_shock=0.5), measure_loss_per_casualty(load_feature_rules())
    assert measure_loss_per_casualty(rules) == pytest.approx(baseline)
    assert measure_loss_per_casualty(rules, heading_deg=0) == pytest.approx(1.5 * baseline, rel=0.05)


def test_unanswered_fire_increases_morale_loss_per_casualty():
    rules, baseline = load_feature_rules(unanswered_shock=1), measure_loss_per_casualty(load_feature_rules())
    assert measure_loss_per_casualty(rules, seconds=300) > 1.7 * baseline
    assert measure_loss_per_casualty(rules, seconds=300, can_reply=True) < 1.2 * baseline


def test_one_of_two_dismasted_ships_out_of_range_eventually_strikes():
    battle = create_extended_battle(
        load_feature_rules("masts", despair_per_s=0.004), make_ship(), make_ship(side="cabal", x_m=5000)
    )
    battle._engine.ships["morale"][1] = 0.9
    for index in range(2):
        fell_masts(battle, "fore", "main", ship_index=index)
    run_until(battle, lambda snapshot: snapshot.ships[1].struck, interval_s=5)
    morale = get_ship(battle).morale
    battle.run(seconds=600)
    assert (battle.winner, get_ship(battle).morale >= morale > 0) == ("crown", True)


def test_identical_crippled_ships_strike_together():
    battle = create_extended_battle(
        load_feature_rules("masts", despair_per_s=0.004), make_ship(), make_ship(side="cabal", x_m=5000)
    )
    for index in range(2):
        fell_masts(battle, "fore", "main", ship_index=index)
    battle._engine.ships["morale"] = 0.1
    battle.run(until_decided=True)
    assert [ship.struck for ship in battle.snapshot().ships] == [True, True]


def test_crippled_ship_without_enemies_loses_no_morale():
    battle = create_extended_battle(load_feature_rules("masts", despair_per_s=0.004), make_ship())
    fell_masts(battle, "fore", "main")
    morale = get_ship(battle).morale
    battle.run(seconds=600)
    assert get_ship(battle).morale >= morale > 0
