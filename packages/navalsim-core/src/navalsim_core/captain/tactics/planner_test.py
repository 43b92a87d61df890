"""Captain manoeuvres in combat."""

import math
import statistics
from itertools import pairwise

import pytest

from navalsim_core import SIDES, Battle, Modifier, Setup, ShipSetup
from navalsim_core.testing.battles import (
    CLASSES,
    NEVER_STRIKES,
    SQUARE_RIGGERS,
    create_battle,
    get_ship,
    load_fixed_rules,
    make_ship,
)
from navalsim_core.testing.captains import (
    get_bearing_deg,
    get_range_m,
    has_contact,
    iter_snapshots,
    make_npc_ship,
    make_target_ship,
    steer_toward,
    wrap_angle,
)


def is_abreast_or_ahead(own, enemy):
    return (
        get_range_m(own, enemy) * math.cos(math.radians(get_bearing_deg(own, enemy) - enemy.heading_deg))
        < own.length_m
    )


def simulate_steady_enemy(ship_class, seconds):
    """Yield snapshots of a captain upwind of a same-class enemy that holds its course and never fires."""
    enemy = make_ship(ship_class, "cabal", y_m=-700, heading_deg=120, modifiers=NEVER_STRIKES)
    battle = create_battle(make_npc_ship(ship_class, heading_deg=120), enemy)
    for snapshot in iter_snapshots(battle, seconds, interval_s=4):
        steer_toward(battle, 1, 120)
        yield snapshot


@pytest.mark.parametrize("ship_class", CLASSES)
def test_captain_approaches_under_full_sail_and_fights_under_topsails(ship_class):
    samples = list(simulate_steady_enemy(ship_class, 1200))
    assert samples[4].ships[0].sail == "full"
    close_states = [
        snapshot.ships[0]
        for snapshot in samples
        if get_range_m(*snapshot.ships) < 200 and is_abreast_or_ahead(*snapshot.ships)
    ]
    assert statistics.mode(state.sail for state in close_states) == "topsails"
    assert close_states[-1].tally.hull_hits > close_states[0].tally.hull_hits
    assert not any(map(has_contact, samples[::25]))


def test_carronades_open_fire_at_shorter_range_than_long_guns():
    def measure_opening_range_m(ship_class):
        return next(
            get_range_m(*snapshot.ships)
            for snapshot in simulate_steady_enemy(ship_class, 600)
            if snapshot.ships[0].tally.shots
        )

    assert measure_opening_range_m("brig") < 0.85 * measure_opening_range_m("seventy-four")


@pytest.mark.parametrize("ship_class", SQUARE_RIGGERS)
def test_captain_to_leeward_does_not_retreat(ship_class):
    battle = create_battle(make_npc_ship(ship_class, heading_deg=110), make_target_ship(y_m=2000))
    battle.run(seconds=900)
    assert get_range_m(*battle.snapshot().ships) < 2800  # no more than a bare hull drifts


def test_captain_with_short_range_guns_scores_hits(sample):
    short_range = [Modifier("max_elevation_deg", multiply=0.1)]
    for seed in range(sample(3, 20)):
        battle = create_battle(
            make_npc_ship(y_m=1000, modifiers=short_range),
            make_npc_ship(side="cabal", modifiers=short_range),
            seed=seed,
        )
        battle.run(seconds=1800, until_decided=True)
        assert get_ship(battle).tally.hull_hits > 0


def test_cutter_reaches_enemy_to_windward():
    battle = create_battle(make_npc_ship("cutter"), make_target_ship("cutter", y_m=1000))
    assert any(snapshot.ships[0].tally.shots for snapshot in iter_snapshots(battle, 1800, interval_s=30))


def is_raking_position(attacker, target):
    """Return True if `attacker` is within 30° of the keel line of `target`."""
    return abs(wrap_angle(2 * (get_bearing_deg(target, attacker) - target.heading_deg))) < 60


@pytest.mark.parametrize("ship_class", CLASSES)
def test_captain_rakes_immobile_enemy(ship_class):
    def count_raking_hits(seed):
        battle = create_battle(
            make_npc_ship(ship_class, x_m=-700, y_m=150),
            make_target_ship(ship_class, modifiers=NEVER_STRIKES),
            seed=seed,
        )
        samples = [snapshot.ships for snapshot in iter_snapshots(battle, 500, interval_s=5)]
        return sum(
            own.tally.hull_hits - before.tally.hull_hits
            for (before, _), (own, enemy) in pairwise(samples)
            if is_raking_position(own, enemy)
        )

    assert (
        statistics.mean(map(count_raking_hits, range(4)))
        >= get_ship(create_battle(make_ship(ship_class))).port.guns / 2
    )


def test_duels_are_decided_with_manoeuvring_and_few_collisions(sample):
    """These are loose bounds. `navalsim-pace` measures the actual figures."""
    samples, collision_count = [], 0
    for seed in range(duel_count := sample(10, 150)):
        ship_class = CLASSES[seed % len(CLASSES)]
        battle = Battle(
            Setup([ShipSetup(ship_class, side) for side in SIDES], seed),
            load_fixed_rules(reload=0.35, casualties=2.5, dispersion=2.7),
        )
        snapshots = list(iter_snapshots(battle, 1800, interval_s=10))
        assert battle.decided
        collision_count += any(map(has_contact, snapshots[::-10]))
        samples += [
            snapshot.ships
            for snapshot in snapshots
            if snapshot.ships[0].tally.shots and not any(ship.struck for ship in snapshot.ships)
        ]
    assert collision_count <= sample(0.4, 0.25) * duel_count
    assert (
        statistics.mean(abs(wrap_angle(own.heading_deg - enemy.heading_deg)) < 30 for own, enemy in samples)
        < 0.45
    )
    assert all(own.canvas > 0 for own, _ in samples)
    assert any(
        own.fore.aback and own.main.aback and abs(own.wind_angle_deg) > own.no_go_deg for own, _ in samples
    )
