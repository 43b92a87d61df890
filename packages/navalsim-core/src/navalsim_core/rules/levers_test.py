"""Each lever, and each per-class override of it, changes the metric that it controls."""

import statistics

import pytest

from navalsim_core import Battle, GunOrder, SetSail, Setup, load_rules
from navalsim_core.testing.battles import LEVERS, get_ship, load_fixed_rules, make_ship, mark_guess, run_until


def create_duel(rules, ship_class, range_m=60, seed=0):
    """Return a battle of two frozen ships of `ship_class`, in which ship 1 fires at ship 0."""
    ships = [make_ship(ship_class, frozen=True), make_ship(ship_class, "cabal", y_m=-range_m, frozen=True)]
    battle = Battle(Setup(ships, seed), rules)
    battle.command(1, GunOrder("port", "fire-at-will"))
    return battle


def run_and_get_ships(seconds, battle):
    battle.run(seconds=seconds)
    return battle.snapshot().ships


def measure_shot_interval(rules, ship_class):
    return 1 / run_and_get_ships(200, create_duel(rules, ship_class, 500))[1].tally.shots


def measure_crew_arrival_s(rules, ship_class):
    return run_until(
        create_duel(rules, ship_class),
        lambda snapshot: snapshot.ships[1].port.crew.present > 50,
        interval_s=0.5,
    )


def measure_sail_setting_s(rules, ship_class):
    battle = create_duel(rules, ship_class, 5000)
    battle.command(0, SetSail("full"))
    return run_until(battle, lambda snapshot: snapshot.ships[0].canvas == 2, interval_s=0.5)


def measure_shots_per_hit(rules, ship_class):
    tally = run_and_get_ships(400, create_duel(rules, ship_class, 200))[1].tally
    return tally.shots / tally.hull_hits


def measure_casualties_per_hit(rules, ship_class):
    target, attacker = run_and_get_ships(90, create_duel(rules, ship_class))
    return target.casualties / attacker.tally.hull_hits


def measure_drive_loss(rules, ship_class):
    return 1 - run_and_get_ships(200, create_duel(rules, ship_class, 500))[0].drive


def measure_mast_damage(rules, ship_class):
    overlay = {"hits": {"stats": dict.fromkeys(("mast_frailty", "rigging_frailty"), mark_guess(0.01))}}
    masts = run_and_get_ships(200, create_duel(load_rules([rules.data(), overlay]), ship_class, 500))[0].masts
    return sum(1 - mast.topmast.soundness for mast in masts)


def measure_casualties_at_strike(rules, ship_class):
    battle = create_duel(rules, ship_class)
    battle.run(until_decided=True)
    return get_ship(battle).casualties


def measure_morale_recovery(rules, ship_class):
    battle = create_duel(rules, ship_class)
    battle.run(seconds=100)
    battle.command(1, GunOrder("port", "load"))
    morale_before = run_and_get_ships(100, battle)[0].morale
    return run_and_get_ships(55, battle)[0].morale - morale_before


def measure_breaking_point_stdev(rules, ship_class):
    def measure_breaking_loss(seed):
        battle = create_duel(rules, ship_class, seed=seed)
        run_until(battle, lambda snapshot: snapshot.ships[0].casualties, interval_s=1)
        return get_ship(battle).casualties / (1 - get_ship(battle).morale)

    return statistics.stdev(map(measure_breaking_loss, range(4)))


LEVER_METRICS = {
    "reload": measure_shot_interval,
    "crew_movement": measure_crew_arrival_s,
    "sail_handling": measure_sail_setting_s,
    "dispersion": measure_shots_per_hit,
    "casualties": measure_casualties_per_hit,
    "rig_damage": measure_drive_loss,
    "mast_damage": measure_mast_damage,
    "losses": measure_casualties_at_strike,
    "spread": measure_breaking_point_stdev,
    "recovery": measure_morale_recovery,
}


@pytest.mark.parametrize("lever", LEVERS)
def test_doubling_lever_raises_its_metric_and_override_affects_only_its_class(lever):
    measure, (group, value) = LEVER_METRICS[lever], LEVERS[lever]
    value = value or 1  # other tests turn the spread off
    baseline = load_fixed_rules(**{lever: value})
    global_overlay = {"levers": {**baseline.data()["levers"], "classes": {}}}
    global_overlay["levers"][group][lever] = mark_guess(2 * value)
    frigate_overlay = {"levers": baseline.data()["levers"]}
    frigate_overlay["levers"]["classes"]["frigate"] = {group: {lever: mark_guess(2 * value)}}

    for ship_class in ("frigate", "brig"):
        assert measure(load_rules(global_overlay), ship_class) > 1.3 * measure(baseline, ship_class)
    assert measure(load_rules(frigate_overlay), "frigate") > 1.3 * measure(baseline, "frigate")
    assert measure(load_rules(frigate_overlay), "brig") == measure(baseline, "brig")


def test_fixed_levers_cover_every_lever():
    assert {f"{group}.{name}" for name, (group, _) in LEVERS.items()} == {
        stat.lever for stat in load_rules().stats.values() if stat.lever
    }
