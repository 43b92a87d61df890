import pytest

from navalsim_core import GunOrder, Helm, SetCommander, SetSail, load_rules
from navalsim_core.rules.lever_constraints import compute_worst_reload_s
from navalsim_core.testing.battles import (
    create_battle,
    get_events,
    get_ship,
    load_fixed_rules,
    make_ship,
    mark_guess,
    run_until,
)


def create_battle_under_fire(ship_class="frigate", **levers):
    battle = create_battle(
        make_ship(ship_class, frozen=True), make_ship("frigate", "cabal", y_m=-70, frozen=True), **levers
    )
    battle.command(1, GunOrder("port", "fire-at-will"))
    return battle


def test_morale_falls_with_casualties_and_ship_strikes_at_one_third():
    battle = create_battle_under_fire()
    battle.run(seconds=100)
    assert get_ship(battle).morale == pytest.approx(1 - get_ship(battle).casualties / (0.33 * 330))
    battle.run(until_decided=True)
    assert get_ship(battle).struck
    assert 0.33 <= get_ship(battle).casualties / 330 < 0.38


@pytest.mark.parametrize("ship_class", load_rules().classes)
def test_morale_partly_recovers_after_long_lull(ship_class):
    battle = create_battle_under_fire(ship_class)
    run_until(battle, lambda snapshot: snapshot.ships[0].morale < 0.8, interval_s=1)
    battle.command(1, GunOrder("port", "load"))
    battle.run(seconds=2)
    low_morale = get_ship(battle).morale
    lull_s = run_until(battle, lambda snapshot: snapshot.ships[0].morale > low_morale, interval_s=1)
    assert lull_s > compute_worst_reload_s(battle.rules._get_template(ship_class, ()))
    battle.run(seconds=3600)
    assert low_morale + 0.05 < get_ship(battle).morale < 0.9


def test_slowest_reload_matches_low_morale_ship_with_both_batteries_manned():
    battle = create_battle(
        make_ship(frozen=True, sail="full"), make_ship("cutter", "cabal", y_m=-70, frozen=True)
    )
    battle.command(1, GunOrder("port", "fire-at-will"))
    run_until(battle, lambda snapshot: snapshot.ships[0].morale < 0.06, interval_s=5, timeout_s=3000)
    battle.command(1, GunOrder("port", "load"))
    for battery in ("port", "starboard"):
        battle.command(0, GunOrder(battery, "load"))
    battle.run(seconds=30)
    before = battle.snapshot().guns.load[:23].min()
    battle.run(seconds=10)
    reload_s = 10 / (battle.snapshot().guns.load[:23].min() - before)
    assert 0.9 < reload_s / compute_worst_reload_s(battle.rules._get_template("frigate", ())) <= 1


def test_default_levers_and_overrides_are_consistent():
    assert load_rules().inconsistencies() == []


@pytest.mark.parametrize("reload", [0.01, 1])
def test_extreme_reload_lever_keeps_rules_consistent(reload):
    assert load_fixed_rules(reload=reload).inconsistencies() == []


def test_morale_recovery_between_broadsides_is_reported_as_inconsistent():
    rules = load_rules({"levers": {"classes": {"brig": {"breaking_point": {"losses": mark_guess(2.7)}}}}})
    (message,) = rules.inconsistencies()
    assert message.startswith("brig: morale recovers")


def test_struck_ship_ignores_commands_keeps_side_and_battle_continues():
    enemy = make_ship("first-rate", "cabal", y_m=-70)
    battle = create_battle(make_ship(), enemy, make_ship(y_m=2000), casualties=30)
    battle.command(0, GunOrder("starboard", "load"))
    battle.command(1, GunOrder("port", "fire-at-will"))
    run_until(battle, lambda snapshot: snapshot.ships[0].struck, interval_s=0.5)
    battle.command(1, GunOrder("port", "load"))
    (strike,) = get_events(battle, "strike")
    assert (strike.ship, strike.time_s) == (0, get_ship(battle).struck_at_s)
    assert not battle.decided

    baseline = battle.fork()
    for command in (SetCommander("player"), Helm(1), SetSail("full"), GunOrder("starboard", "fire-at-will")):
        battle.command(0, command)
    for branch in (battle, baseline):
        branch.run(seconds=900)
    assert battle.digest() == baseline.digest()
    struck_ship = get_ship(battle)
    assert (struck_ship.commander, struck_ship.status, struck_ship.side) == ("none", "unattended", "crown")
    assert (struck_ship.canvas, struck_ship.tally.shots, struck_ship.morale) == (0, 0, 0)
    assert 0 < abs(struck_ship.speed_kn) < 2
    assert get_ship(battle, 2).speed_kn > 4


def test_ship_with_one_man_left_strikes_and_furls():
    battle = create_battle(
        make_ship("cutter", frozen=True),
        make_ship("first-rate", "cabal", y_m=-60, frozen=True),
        casualties=90,
    )
    battle.command(1, GunOrder("port", "fire-at-will"))
    battle.run(seconds=400)
    assert (get_ship(battle).casualties, get_ship(battle).struck, get_ship(battle).canvas) == (49, True, 0)


def test_breaking_point_varies_with_seed_within_spread():
    def measure_breaking_loss(seed, spread):
        battle = create_battle(
            make_ship(frozen=True), make_ship(side="cabal", y_m=100, frozen=True), seed=seed, spread=spread
        )
        battle.command(0, GunOrder("port", "fire-at-will"))
        run_until(battle, lambda snapshot: snapshot.ships[1].morale < 0.8, interval_s=5)
        target = get_ship(battle, 1)
        return target.casualties / target.complement / (1 - target.morale)

    mean_loss, spread = (
        create_battle(make_ship(), spread=1).explain(0, stat).effective
        for stat in ("breaking_loss", "breaking_spread")
    )
    deviations = [measure_breaking_loss(seed, 1) / mean_loss - 1 for seed in range(30)]
    assert -spread < min(deviations) < -0.6 * spread < 0.6 * spread < max(deviations) < spread
    assert measure_breaking_loss(0, 0) == pytest.approx(mean_loss)
