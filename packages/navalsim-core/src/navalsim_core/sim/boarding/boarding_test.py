import math
from pathlib import Path

import pytest

from navalsim_core import Battle, Board, GunOrder, Helm, Modifier, SetSail, Setup, load_rules
from navalsim_core.testing.battles import (
    create_extended_battle,
    get_events,
    get_ship,
    load_feature_rules,
    make_ship,
    run_until,
)

RULES = load_feature_rules("boarding")
HIGH_PROWESS = [Modifier("prowess", multiply=2.5)]
RELEASED_DATA_DIRECTORY = Path(__file__).parents[6] / "checks" / "released" / "0.1" / "data"


def create_boarding_battle(
    own_class="frigate", enemy_class="frigate", *, rules=RULES, seed=0, y_m=-24, modifiers=(), **options
):
    ships = make_ship(own_class, modifiers=modifiers), make_ship(enemy_class, "cabal", y_m=y_m, **options)
    battle = create_extended_battle(rules, *ships, seed=seed)
    battle.command(0, Board(True))
    return battle


def run_until_released(battle):
    """Run until ship 0 has grappled and been released, and return the seconds spent grappled."""
    run_until(battle, lambda snapshot: snapshot.ships[0].grappled_to == 1)
    return run_until(battle, lambda snapshot: snapshot.ships[0].grappled_to is None, interval_s=1)


def test_grapple_requires_nearby_enemy_at_similar_velocity():
    def get_grapple_partners(**options):
        (battle := create_boarding_battle(**options)).run(seconds=1.5)
        return [ship.grappled_to for ship in battle.snapshot().ships]

    assert get_grapple_partners() == [1, 0]
    assert (
        get_grapple_partners(y_m=-60)
        == get_grapple_partners(heading_deg=270)
        == get_grapple_partners(sail="none")
        == [None, None]
    )
    friends = create_extended_battle(RULES, make_ship(), make_ship(y_m=-24))
    friends.command(0, Board(True))
    friends.run(seconds=2)
    assert not get_events(friends, "grapple")


def test_lashed_ships_are_hauled_abreast_and_move_rigidly():
    battle = create_boarding_battle(
        rules=load_feature_rules("boarding", carry_s=3600, melee_loss_per_s=0), x_m=15, heading_deg=100
    )
    battle.command(1, SetSail("full"))
    battle.command(1, Helm(1))
    battle.run(seconds=60)
    for _ in range(30):
        battle.run(seconds=2)
        a, b = battle.snapshot().ships
        assert math.hypot(a.x_m - b.x_m, a.y_m - b.y_m) == pytest.approx(a.beam_m + 0.3, abs=0.2)
        assert (a.heading_deg, a.turn_deg_s) == pytest.approx((b.heading_deg, b.turn_deg_s), abs=0.01)


def test_lashing_breaks_if_ships_cannot_be_hauled_together():
    rules = load_feature_rules("boarding", cut_free_per_s=0)
    battle = create_extended_battle(
        rules, make_ship(frozen=True), make_ship(side="cabal", y_m=-24, frozen=True)
    )
    battle.command(0, Board(True))
    assert run_until_released(battle) == pytest.approx(14.5, abs=0.6)
    assert (len(get_events(battle, "cut-free")), get_ship(battle).casualties) == (1, 0)


def test_boarders_leave_guns_and_return_when_recalled():
    battle = create_boarding_battle(modifiers=HIGH_PROWESS)
    battle.command(0, GunOrder("port", "load"))
    run_until(battle, lambda snapshot: snapshot.ships[0].boarding.gain > 0.3)
    assert get_ship(battle).boarding.party.present > 0.55 * get_ship(battle).complement
    assert get_ship(battle).port.crew.starved
    assert get_ship(battle, 1).boarding.gain == -get_ship(battle).boarding.gain
    battle.command(0, Board(False))
    assert run_until(battle, lambda snapshot: snapshot.ships[0].grappled_to is None) < 10
    battle.run(seconds=40)
    assert get_ship(battle).boarding.party.present == 0
    assert get_ship(battle).port.crew.present == get_ship(battle).port.crew.needed
    assert (get_ship(battle, 1).struck, len(get_events(battle, "cut-free"))) == (False, 1)


def test_capture_takes_over_a_minute_with_casualties_on_both_sides():
    battle = create_boarding_battle(modifiers=HIGH_PROWESS)
    assert run_until_released(battle) > 60
    captor, prize = battle.snapshot().ships
    assert (prize.struck, prize.side, prize.prize_of, battle.winner) == (True, "cabal", "crown", "crown")
    assert (
        0
        < captor.casualties
        < prize.casualties
        == sum(event.casualties for event in get_events(battle, "melee") if event.other)
    )
    assert captor.boarding.men_away == prize.boarding.prize_crew == 33
    assert [(event.ship, event.other) for event in get_events(battle, "prize")] == [(0, 1)]


def test_weak_boarders_are_repelled_or_counter_boarded():
    run_until_released(
        repelled := create_boarding_battle(
            "brig", "frigate", y_m=-20, modifiers=[Modifier("breaking_loss", add=5)]
        )
    )
    assert not any(ship.struck or ship.boarding.ordered for ship in repelled.snapshot().ships)
    (taken := create_boarding_battle("brig", "frigate", y_m=-20)).command(1, Board(True))
    run_until_released(taken)
    assert get_ship(taken).prize_of == "cabal"


@pytest.mark.parametrize("advantage", ["numbers", "morale", "height"])
def test_numbers_morale_and_height_each_increase_gain(advantage):
    def measure_gain(has_advantage):
        stat = {"numbers": "complement", "height": "side_height_ft"}.get(advantage)
        battle = create_boarding_battle(
            modifiers=[Modifier(stat, multiply=1.4)] if has_advantage and stat else ()
        )
        battle._engine.ships["morale"][1] = 0.5 if has_advantage and not stat else 1
        battle.run(seconds=70)
        return get_ship(battle).boarding.gain

    assert measure_gain(True) > measure_gain(False) + 0.1


def test_defender_cuts_free_and_regrapple_is_delayed():
    battle = create_boarding_battle(rules=load_feature_rules("boarding", cut_free_per_s=1))
    battle.run(seconds=20)
    assert [(event.kind, event.ship) for event in battle.snapshot().events] == [
        ("grapple", 0),
        ("cut-free", 1),
    ]
    assert get_ship(battle).boarding.ready_at_s > 30


def test_struck_ship_is_captured_without_casualties_and_sails_away():
    battle = create_boarding_battle()
    battle._engine.ships["morale"][1] = 0
    run_until_released(battle)
    battle.command(0, SetSail("none"))
    battle.command(1, Helm(1))
    assert (get_ship(battle, 1).prize_of, get_ship(battle).casualties, get_ship(battle, 1).commander) == (
        "crown",
        0,
        "none",
    )
    battle.command(0, Board(True))
    battle.run(seconds=900)
    assert battle.snapshot().ranges_m(0)[1] > 1000
    assert get_ship(battle, 1).sail == "none"
    assert get_ship(battle).boarding.men_away == 33


@pytest.mark.filterwarnings("ignore:.*is retired")
def test_sloop_from_released_data_can_be_captured():
    ships = make_ship(modifiers=HIGH_PROWESS), make_ship("sloop", "cabal", y_m=-20, speed_kn=7)
    battle = Battle(Setup(ships, ruleset="extended"), load_rules(RELEASED_DATA_DIRECTORY))
    battle.command(0, Board(True))
    battle.command(1, Board(True))
    run_until_released(battle)
    assert get_ship(battle, 1).prize_of == "crown"


def test_recall_time_is_independent_of_ship_order():
    def measure_recall_s(index):
        ships = [make_ship(modifiers=[Modifier("carry_s", multiply=8)]), make_ship(side="cabal", y_m=-24)]
        battle = create_extended_battle(RULES, *(reversed(ships) if index else ships))
        battle.command(index, Board(True))
        battle.run(seconds=2)
        battle.command(index, Board(False))
        battle._engine.ships["boarding"]["gain"][[index, 1 - index]] = 0.9, -0.9
        return run_until(battle, lambda snapshot: snapshot.ships[0].grappled_to is None, interval_s=1)

    assert measure_recall_s(0) == measure_recall_s(1) > 10
