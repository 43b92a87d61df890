"""The duration of boardings under the shipped Extended rules, and the calibration of their odds."""

import math
import random
from statistics import fmean, median

import pytest

from navalsim_core import Battle, Board, GunOrder, Modifier, NavalsimError, Setup, load_rules
from navalsim_core.testing.battles import create_extended_battle, load_feature_rules, make_ship

FIRST_SEED = 70_000
CLASSES = tuple(load_rules(ruleset="extended").classes)
MAX_CASUALTY_FRACTION = 0.25


def create_alongside(own_class="frigate", enemy_class="frigate", *, seed=0, rules=None, modifiers=()):
    options = {"speed_kn": 0, "sail": "none", "modifiers": modifiers}
    ships = make_ship(own_class, **options), make_ship(enemy_class, "cabal", y_m=18, **options)
    return Battle(Setup(ships, seed, ruleset="extended"), rules)


def order_boarders(battle, ship_count):
    for ship_index in range(ship_count):
        battle.command(ship_index, Board(True))


def run_boarding(battle, interval_s):
    """Run until a melee has ended. Return the snapshots in it, one per `interval_s`, and the last one."""
    snapshots, has_fought = [], False
    while True:
        battle.run(seconds=interval_s, until_decided=True)
        snapshot = battle.snapshot()
        has_fought = has_fought or any(ship.boarding.gain_before for ship in snapshot.ships)
        if battle.decided or (has_fought and snapshot.ships[0].grappled_to is None):
            return snapshots, snapshot
        if snapshot.ships[0].boarding.gain:
            snapshots.append(snapshot)


def sample_forecasts(seed):
    """Return ship 0's odds before grappling and during a random boarding, and whether it won."""
    rng = random.Random(seed)
    own_class = rng.choice(CLASSES)
    battle = create_alongside(own_class, own_class if rng.random() < 0.7 else rng.choice(CLASSES), seed=seed)
    for ship in battle._engine.ships:
        casualties = int(rng.uniform(0, MAX_CASUALTY_FRACTION) * ship["stats"]["complement"])
        ship["casualties"], ship["morale"] = casualties, rng.uniform(0.05, 1)
        ship["off_station"] -= casualties
        ship["boarding"]["ready_step"] = 1
    order_boarders(battle, rng.randint(1, 2))
    battle.run(seconds=0.5)
    assert battle.snapshot().ships[0].grappled_to is None
    initial_odds = battle.snapshot().compute_boarding_odds(0, 1)
    snapshots, last = run_boarding(battle, interval_s=10)
    return (
        initial_odds,
        [snapshot.compute_boarding_odds(0, 1) for snapshot in snapshots],
        last.ships[1].struck,
    )


def test_odds_are_calibrated_in_each_fifth(sample):
    forecasts = {"before grappling": [], "during the melee": []}
    for seed in range(FIRST_SEED, FIRST_SEED + sample(300, 1624)):
        initial_odds, melee_odds, won = sample_forecasts(seed)
        forecasts["before grappling"].append((initial_odds, won))
        forecasts["during the melee"] += [(odds, won) for odds in melee_odds]
    for stage, pairs in forecasts.items():
        for fifth in range(5):
            odds, wins = zip(*(pair for pair in pairs if min(int(5 * pair[0]), 4) == fifth), strict=True)
            print(f"{stage}: {len(odds)} odds of {fmean(odds):.1%} won {fmean(wins):.1%}")
            sampling_error = max(0.1, 3 * 0.5 / math.sqrt(len(odds)))
            assert fmean(wins) == pytest.approx(fmean(odds), abs=sample(sampling_error, 0.1))


@pytest.mark.parametrize("attacker_count", [1, 2])
@pytest.mark.parametrize("ship_class", CLASSES)
def test_boarding_between_like_ships_takes_one_to_two_minutes(ship_class, attacker_count, sample):
    durations_s = []
    for seed in range(FIRST_SEED, FIRST_SEED + sample(9, 200)):
        order_boarders(battle := create_alongside(ship_class, ship_class, seed=seed), attacker_count)
        _, last = run_boarding(battle, interval_s=5)
        end_s = last.event_columns.time_s.max()
        durations_s.append(end_s - last.ships[0].boarding.grappled_at_s)
    print(
        f"{attacker_count} boarding, {ship_class}: {median(durations_s):.0f} s, up to {max(durations_s):.0f}"
    )
    assert 60 <= median(durations_s) <= 120
    assert max(durations_s) <= 300


def test_deadlocked_melee_is_decided_at_its_time_limit():
    rules = load_feature_rules("boarding", carry_s=3600, melee_loss_per_s=0, melee_limit_s=40)
    order_boarders(battle := create_alongside(rules=rules), 2)
    _, last = run_boarding(battle, interval_s=1)
    assert battle.decided
    assert last.time_s == pytest.approx(40, abs=3)


def test_odds_of_lashed_ships_sum_to_one_and_favour_the_defender():
    order_boarders(battle := create_alongside(modifiers=[Modifier("cut_free_per_s", multiply=0)]), 1)
    assert battle.snapshot().compute_boarding_odds(0, 1) < 0.4
    assert battle.snapshot().compute_boarding_odds(1, 0) < 0.4
    for snapshot in run_boarding(battle, interval_s=10)[0]:
        assert snapshot.compute_boarding_odds(0, 1) + snapshot.compute_boarding_odds(1, 0) == pytest.approx(1)


def test_odds_include_the_fire_of_the_facing_battery():
    def get_odds(battery):
        battle = create_alongside()
        battle.command(0, GunOrder(battery, "fire-at-will"))
        battle._engine.guns["load"] = 0.9
        battle.run(seconds=1)
        return battle.snapshot().compute_boarding_odds(0, 1)

    assert get_odds("port") > get_odds("starboard") + 0.1


def test_odds_against_struck_ship_are_certain():
    battle = create_alongside("cutter", "first-rate")
    battle._engine.ships["morale"][1] = 0
    battle.run(seconds=1)
    assert [battle.snapshot().compute_boarding_odds(*pair) for pair in ((0, 1), (1, 0))] == [1, 0]


def test_odds_need_boarding_rules_and_an_enemy():
    ships = make_ship(), make_ship(side="cabal", y_m=100), make_ship(y_m=200)
    assert Battle(Setup(ships)).snapshot().compute_boarding_odds(0, 1) is None
    snapshot = create_extended_battle(load_feature_rules("boarding"), *ships).snapshot()
    assert snapshot.compute_boarding_odds(0, 2) is snapshot.compute_boarding_odds(0, 0) is None
    with pytest.raises(NavalsimError, match="3"):
        snapshot.compute_boarding_odds(0, 3)
