"""Crew counts, shot counts and value ranges stay consistent under random commands."""

import math
import random
from collections import Counter

import numpy as np
import pytest

from navalsim_core import (
    CHASE_ORDERS,
    GUN_ORDERS,
    RULESETS,
    SAIL_LEVELS,
    SHOTS,
    SIDES,
    SIGNALS,
    AutoTrim,
    Board,
    Brace,
    ChaseOrder,
    FireNow,
    GunOrder,
    Helm,
    SetCommander,
    SetSail,
    SetShot,
    Signal,
    load_rules,
)
from navalsim_core.sim.boarding.lashing import compute_hull_gap
from navalsim_core.testing.battles import create_battle, create_extended_battle, load_fixed_rules, make_ship

LEVERS = {"reload": 0.04, "crew_movement": 0.01, "casualties": 3}


def create_random_battle(rng, ruleset):
    """Return a random 3 v 3 battle. Extended ships start within grapple range, with weaker gunnery."""
    spacing_m = 130 if ruleset == "launch" else 35
    ships = [
        make_ship(
            rng.choice(list(load_rules(ruleset=ruleset).classes)),
            side,
            x_m=130 * column,
            y_m=spacing_m * row,
            heading_deg=rng.uniform(0, 360) if ruleset == "launch" else rng.uniform(75, 105),
            sail=rng.choice(SAIL_LEVELS),
        )
        for row, side in enumerate(("crown", "cabal"))
        for column in range(3)
    ]
    if ruleset == "launch":
        return create_battle(*ships, seed=rng.getrandbits(32), **LEVERS)
    levers = load_fixed_rules(**LEVERS | {"casualties": 0.5, "dispersion": 6}).data()["levers"]
    return create_extended_battle(load_rules({"levers": levers}), *ships, seed=rng.getrandbits(32))


def sample_command(rng, ruleset):
    if ruleset == "extended" and rng.random() < 0.3:
        shot = SetShot(rng.choice(["port", "starboard"]), rng.choice(SHOTS))
        return rng.choice(
            [shot, ChaseOrder(rng.choice(CHASE_ORDERS)), FireNow(shot.battery), Board(rng.random() < 0.97)]
        )
    return rng.choice(
        [
            Helm(rng.uniform(-1, 1)),
            SetSail(rng.choice(SAIL_LEVELS)),
            Brace(rng.choice(["fore", "main"]), rng.uniform(-120, 120)),
            AutoTrim(rng.random() < 0.8),
            GunOrder(rng.choice(["port", "starboard"]), rng.choice(GUN_ORDERS)),
            GunOrder(rng.choice(["port", "starboard"]), "fire-at-will"),
        ]
    )


def issue_random_command(battle, rng, snapshot):
    ship_index = rng.randrange(len(snapshot.ships))
    battle.command(ship_index, SetCommander("player"))
    battle.command(ship_index, sample_command(rng, snapshot.ruleset))
    if rng.random() < 0.02:
        flagship_index = next(
            (state.index for state in snapshot.ships if state.side == "crown" and not state.struck), 0
        )
        battle.command(flagship_index, SetCommander("player"))
        battle.command(flagship_index, Signal(rng.choice(SIGNALS)))
    if rng.random() < 0.2:
        battle.command(ship_index, SetCommander("npc"))


def assert_invariants(snapshot):
    in_flight = snapshot.balls.ship.tolist()
    for state in snapshot.ships:
        stations = (state.sail_crew, state.port.crew, state.starboard.crew, state.boarding.party)
        crew_counts = [
            *(station.present for station in stations),
            state.off_station,
            state.men_moving,
            state.casualties,
        ]
        assert min(crew_counts) >= 0
        assert sum(crew_counts) == state.complement - state.boarding.men_away
        assert all(station.present + station.coming <= station.needed for station in stations[:3])
        tally = state.tally
        assert tally.misses + tally.hull_hits + tally.rig_hits + in_flight.count(state.index) == tally.shots
        assert math.isfinite(state.x_m + state.y_m)
        assert (
            abs(state.speed_kn)
            <= (1.1 if snapshot.ruleset == "launch" else 1.5) * state.particulars.best_speed_kn
        )
        assert 0 <= state.heading_deg < 360
        assert 0 <= state.morale <= 1
        assert 0 <= state.canvas <= 2
        assert abs(state.fore.angle_deg) <= state.fore.limit_deg
    assert ((snapshot.guns.load >= 0) & (snapshot.guns.load <= 1)).all()
    for side in SIDES:
        men_away = sum(state.boarding.men_away for state in snapshot.ships if state.side == side)
        assert men_away == sum(
            state.boarding.prize_crew for state in snapshot.ships if state.prize_of == side
        )
    for state in snapshot.ships:
        if state.grappled_to is not None:
            assert_lashing_valid(snapshot, state, snapshot.ships[state.grappled_to])


def assert_lashing_valid(snapshot, ship, other):
    assert (other.grappled_to, other.side != ship.side, ship.prize_of) == (ship.index, True, None)
    rows = snapshot._ships.view(np.recarray)
    gap_m = compute_hull_gap(rows[ship.index], rows[other.index])[0]
    hauled_in = snapshot.time_s - ship.boarding.grappled_at_s > 15
    assert -0.1 < gap_m < (1.5 if hauled_in else 1.5 + max(ship.boarding.grapple_m, other.boarding.grapple_m))


@pytest.mark.parametrize("ruleset", RULESETS)
def test_invariants_hold_at_every_step(sample, ruleset):
    for seed in range(sample(2, 10)):
        rng = random.Random(seed)
        battle = create_random_battle(rng, ruleset)
        for _ in range(2400):
            assert_invariants(snapshot := battle.snapshot())
            if rng.random() < 0.2:
                issue_random_command(battle, rng, snapshot)
            battle.step()
        assert sum(state.casualties for state in snapshot.ships) > 20


@pytest.mark.long
@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_million_random_commands_break_no_invariant(ruleset):
    rng, command_count, event_counts = random.Random(0), 0, Counter()
    while command_count < 1_000_000:
        battle = create_random_battle(rng, ruleset)
        while not battle.decided and battle.time_s < 600:
            assert_invariants(snapshot := battle.snapshot())
            for _ in range(10):
                issue_random_command(battle, rng, snapshot)
            command_count += 10
            battle.run(seconds=rng.choice([0.05, 0.5, 3]))
        event_counts.update(battle.history().events["kind"].tolist())
    assert (
        ruleset == "launch"
        or min(event_counts[kind] for kind in ("mast-down", "melee", "cut-free", "prize")) > 20
    )
