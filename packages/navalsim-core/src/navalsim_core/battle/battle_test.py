import itertools
import math
import pickle

import attrs
import numpy as np
import pytest

from navalsim_core import (
    AutoTrim,
    Battle,
    Brace,
    GunOrder,
    Helm,
    Modifier,
    NavalsimError,
    SetCommander,
    SetSail,
    Setup,
    Signal,
    load_rules,
    warm_up,
)
from navalsim_core.battle.engine.command_log import LoggedCommand
from navalsim_core.battle.engine.loop import run_with_captains
from navalsim_core.testing.battles import (
    NEVER_STRIKES,
    create_battle,
    create_solo_battle,
    get_events,
    get_ship,
    make_ship,
    run_subprocess,
)

CLASSES = list(load_rules().classes)

# Short enough to run without JIT, yet covers captains, a signal, contact, both hit types and a strike.
SKIRMISH_SCRIPT = """
    from navalsim_core import Brace, GunOrder, Helm, SetSail, Signal
    from navalsim_core.testing.battles import make_ship, create_battle

    battle = create_battle(
        make_ship("brig"),
        make_ship("cutter", "cabal", commander="npc", y_m=-90),
        make_ship("cutter", "crown", commander="npc", x_m=26, heading_deg=260),
        make_ship("cutter", "cabal", x_m=20, y_m=300),
        seed={seed}, reload=0.02, crew_movement=0.005, sail_handling=0.005, casualties=8, dispersion=2,
    )
    for battery in ("port", "starboard"):
        battle.command(0, GunOrder(battery, "fire-at-will"))
    for command in (Helm(0.1), SetSail("full"), Brace("fore", -40), Signal("line-astern")):
        battle.command(0, command)
    battle.run(seconds=20)
    print(battle.digest(), len({{event.kind for event in battle.snapshot().events}}))
"""


def create_fleet_battle(seconds=0):
    line = "first-rate,seventy-four,seventy-four,frigate,frigate,brig,brig,cutter"
    battle = Battle(Setup.from_link(f"navalsim://battle?crown={line}&cabal={line}&seed=3"))
    battle.run(seconds=seconds)
    return battle


def create_endless_duel():
    """Return a battle of two frozen first rates that fire at each other with no casualties."""
    ships = make_ship("first-rate", frozen=True), make_ship("first-rate", "cabal", y_m=-300, frozen=True)
    battle = create_battle(*ships, casualties=0)
    battle.command(0, GunOrder("starboard", "fire-at-will"))
    battle.command(1, GunOrder("port", "fire-at-will"))
    return battle


def test_digest_is_independent_of_process_and_jit():
    compiled = run_subprocess(SKIRMISH_SCRIPT.format(seed=1))
    assert compiled.endswith(" 7"), "the skirmish should reach every kind of event"
    assert run_subprocess(SKIRMISH_SCRIPT.format(seed=1), PYTHONHASHSEED="5") == compiled
    assert run_subprocess(SKIRMISH_SCRIPT.format(seed=1), NUMBA_DISABLE_JIT="1") == compiled
    assert run_subprocess(SKIRMISH_SCRIPT.format(seed=2)) != compiled


@pytest.mark.parametrize(("crown", "cabal"), list(itertools.product(CLASSES, repeat=2)))
def test_every_npc_duel_is_decided(crown, cabal):
    battle = Battle(Setup.from_link(f"navalsim://battle?crown={crown}&cabal={cabal}&seed=1"))
    battle.run(until_decided=True)
    assert battle.decided
    assert get_events(battle, "strike")[-1].time_s == battle.time_s


def test_mixed_npc_fleet_battle_is_decided():
    battle = create_fleet_battle()
    battle.run(until_decided=True)
    ships = battle.snapshot().ships
    assert all(state.struck for state in ships[:8]) or all(state.struck for state in ships[8:])


def test_step_with_snapshots_matches_run():
    stepped = create_fleet_battle(150)
    for _ in range(600):
        stepped.step()
        stepped.snapshot()
    reference = create_fleet_battle(180)
    assert stepped.digest() == reference.digest()
    assert stepped.snapshot().events == reference.snapshot().events
    assert np.array_equal(stepped.snapshot().tracks.x_m, reference.snapshot().tracks.x_m)


@pytest.mark.parametrize("duplicate", [Battle.fork, lambda battle: pickle.loads(pickle.dumps(battle))])
def test_copy_is_equivalent_and_independent(duplicate):
    battle = create_endless_duel()
    while not len(battle.snapshot().balls):
        battle.step()
    battle.command(0, SetSail("full"))
    clone, diverged = duplicate(battle), duplicate(battle)
    diverged.command(0, GunOrder("starboard", "load"))
    for instance in (diverged, clone, battle):
        instance.run(seconds=60)
    assert clone.digest() == battle.digest() != diverged.digest()
    assert clone.snapshot().events == battle.snapshot().events != diverged.snapshot().events


def test_snapshot_is_immutable():
    battle = create_endless_duel()
    battle.run(seconds=100)
    read_now, read_later = battle.snapshot(), battle.snapshot()
    expected = (read_now.ships, read_now.events, read_now.guns.load.tolist(), read_now.tracks.x_m.tolist())
    battle.run(seconds=1000)
    actual = (
        read_later.ships,
        read_later.events,
        read_later.guns.load.tolist(),
        read_later.tracks.x_m.tolist(),
    )
    assert actual == expected
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        read_now.ships[0].x_m = 0
    with pytest.raises(ValueError, match="read-only"):
        read_now.guns.load[0] = 1


def test_snapshot_retains_120_s_of_events_and_1024_hits():
    battle = create_endless_duel()
    battle.run(seconds=1000)
    snapshot = battle.snapshot()
    assert 880 <= snapshot.events[0].time_s < 905
    assert (np.diff(snapshot.event_columns.id) == 1).all()
    assert snapshot.events[-1].id + 1 == 2 * sum(state.tally.shots for state in snapshot.ships) - len(
        snapshot.balls
    )
    assert snapshot.tracks.time_s[[0, -1]].tolist() == [880, 1000]
    assert len(snapshot.marks) == 1024


def test_launch_wind_is_constant():
    battle = create_solo_battle(frozen=True)
    start = battle.snapshot()
    for _ in range(12):
        battle.run(seconds=301)
        assert battle.snapshot().wind == start.wind
        assert get_ship(battle).wind_angle_deg == start.ships[0].wind_angle_deg


def test_battle_continues_after_it_is_decided():
    ships = (
        make_ship("first-rate", frozen=True),
        make_ship("cutter", "cabal", y_m=-60, frozen=True),
        make_ship(y_m=900),
    )
    battle = create_battle(*ships)
    battle.command(0, GunOrder("starboard", "fire-at-will"))
    battle.run(until_decided=True)
    decided_s, heading_deg = battle.time_s, get_ship(battle, 2).heading_deg
    battle.command(2, Helm(0.2))
    battle.run(seconds=30)
    assert battle.decided
    assert battle.time_s == pytest.approx(decided_s + 30)
    assert get_ship(battle, 2).heading_deg > heading_deg + 10


def test_command_applies_at_next_step():
    battle = create_solo_battle()
    battle.command(0, Helm(1))
    assert get_ship(battle).helm == 0
    battle.step()
    assert get_ship(battle).rudder_deg > 0


def test_ship_accepts_commands_in_handover_step():
    battle = create_solo_battle(commander="npc")
    battle.command(0, SetCommander("player"))
    battle.command(0, Helm(-1))
    battle.run(seconds=5)
    assert (get_ship(battle).commander, get_ship(battle).helm) == ("player", -1)


def test_frozen_ship_keeps_position_but_obeys_commands():
    battle = create_solo_battle(frozen=True)
    battle.command(0, Helm(1))
    battle.command(0, SetSail("full"))
    battle.run(seconds=60)
    state = get_ship(battle)
    assert (state.x_m, state.y_m, state.heading_deg, state.canvas, state.rudder_deg) == (
        0,
        0,
        90,
        2,
        state.rudder_limit_deg,
    )


@pytest.mark.parametrize("ship_count", [0, 64])
def test_battle_accepts_0_to_64_ships_per_side(ship_count):
    ships = [
        make_ship("brig", side, x_m=None, y_m=None) for side in ("crown", "cabal") for _ in range(ship_count)
    ]
    battle = create_battle(*ships)
    battle.run(seconds=10, until_decided=True)
    assert (battle.time_s, len(battle.snapshot().ships), len(battle.fork().digest())) == (
        10,
        2 * ship_count,
        64,
    )


@pytest.mark.parametrize(
    ("invalid_call", "message"),
    [
        (lambda battle: battle.command(3, Helm(1)), "index must be a whole number from 0 to 2, not 3"),
        (lambda battle: battle.command(-1, Helm(1)), "not -1"),
        (lambda battle: battle.command(True, Helm(1)), "not True"),
        (lambda battle: battle.command(0, "helm"), "'helm'; choose from Helm, SetSail, Brace"),
        (lambda battle: battle.command(2, Helm(1)), r"commander is npc.*choose from \[0, 1\]"),
        (lambda battle: battle.command(1, Signal("heave-to")), "flagship is ship 0"),
        (
            lambda battle: battle.command(0, Helm(math.nan)),
            "position must be a finite number from -1 to 1, not nan",
        ),
        (lambda battle: battle.command(0, Helm(2)), "from -1 to 1"),
        (lambda battle: battle.command(0, Brace("fore", math.inf)), "angle_deg must be a finite number"),
        (lambda battle: battle.command(0, Brace("mizzen", 0)), "'mizzen'; choose from fore, main"),
        (lambda battle: battle.command(0, AutoTrim("off")), "true or false"),
        (lambda battle: battle.command(0, GunOrder("port", "fire")), "stand-down, load, fire-at-will"),
        (lambda battle: battle.command(0, Signal("flee")), "line-abreast-starboard"),
        (lambda battle: battle.run(seconds=math.inf), "seconds must be a finite number"),
        (lambda battle: battle.run(seconds=-1), "seconds must be"),
        (lambda battle: battle.explain(0, "reload_s", gun=46), "from 0 to 45"),
        (lambda battle: battle.explain(0, "luck"), "unknown stat 'luck'"),
    ],
)
def test_invalid_call_raises_without_side_effects(invalid_call, message):
    battle = create_battle(
        make_ship(), make_ship(y_m=300), make_ship("brig", "cabal", commander="npc", x_m=900)
    )
    reference = battle.fork()
    with pytest.raises(NavalsimError, match=message):
        invalid_call(battle)
    for instance in (battle, reference):
        instance.run(seconds=5)
    assert battle.digest() == reference.digest()


def test_explain_shows_base_citation_and_each_modifier():
    modifiers = [
        Modifier("complement", multiply=2, source="press"),
        Modifier("complement", add=10, source="marines"),
    ]
    battle = create_solo_battle(modifiers=modifiers)
    explanation = battle.explain(0, "complement")
    assert (explanation.base, explanation.modifiers) == (330, tuple(modifiers))
    assert explanation.effective == get_ship(battle).complement == (330 + 10) * 2
    assert "Wikipedia" in explanation.citation
    assert "+10: marines" in str(explanation)


def test_explain_covers_every_stat_and_follows_morale():
    battle = create_battle(
        make_ship(frozen=True, modifiers=NEVER_STRIKES), make_ship("frigate", "cabal", y_m=-60, frozen=True)
    )
    assert all(battle.explain(0, stat, gun=0).citation for stat in battle.rules.stats)
    battle.command(1, GunOrder("port", "fire-at-will"))
    battle.run(seconds=100)
    assert battle.explain(0, "work_rate").modifiers[-1].source == "morale"
    assert battle.explain(0, "work_rate").effective < 1


def test_warm_up_progress_increases_to_1():
    fractions = []
    warm_up(fractions.append)
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1


def test_import_compiles_nothing_and_loads_no_optional_library():
    script = """
        import sys, navalsim_core
        navalsim_core.load_rules()
        heavy = {"numba", "moderngl", "matplotlib", "PIL", "gymnasium", "pettingzoo", "rich", "click"}
        print(heavy & set(sys.modules))
    """
    assert run_subprocess(script) == "set()"


@pytest.mark.parametrize("stepped", [False, True], ids=["while compiling", "while stepping"])
def test_battle_resumes_exactly_after_keyboard_interrupt(monkeypatch, stepped):
    def raise_interrupt(*arguments):
        if stepped:
            run_with_captains(*arguments)
        raise KeyboardInterrupt

    battle = Battle(Setup.from_link("navalsim://battle?crown=frigate:player&cabal=brig"))
    battle.command(0, Helm(1))
    reference = battle.fork()
    with monkeypatch.context() as patch:
        patch.setattr("navalsim_core.battle.engine.engine.run_with_captains", raise_interrupt)
        with pytest.raises(KeyboardInterrupt):
            battle.run(seconds=10)
    battle = battle.fork()
    battle.run(seconds=20 - battle.time_s)
    reference.run(seconds=20)
    assert battle.digest() == reference.digest()
    assert np.array_equal(battle.snapshot().tracks.x_m, reference.snapshot().tracks.x_m)


def test_column_repr_lists_names_and_row_count():
    snapshot = Battle(Setup.from_link("navalsim://battle?crown=frigate&cabal=brig")).snapshot()
    assert repr(snapshot.guns).startswith("<Guns: 64 rows of ship, battery, load")
    assert [len(table) for table in (snapshot.balls, snapshot.marks, snapshot.tracks)] == [0, 0, 1]


def test_queueing_commands_takes_linear_time(monkeypatch):
    read_counter, command = itertools.count(), LoggedCommand.command
    monkeypatch.setattr(
        LoggedCommand,
        "command",
        property(lambda entry: (next(read_counter), command.__get__(entry))[1], command.__set__),
    )
    battle = create_solo_battle()
    for _ in range(500):
        battle.command(0, Helm(1))
    battle.step()
    assert next(read_counter) < 5 * 500
