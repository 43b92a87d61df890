import pytest

from navalsim_core import GunOrder, Modifier, SetCommander, Signal
from navalsim_core.testing.battles import (
    NEVER_STRIKES,
    create_battle,
    get_events,
    get_ship,
    make_ship,
    run_until,
)
from navalsim_core.testing.captains import (
    LINE_BEARINGS_DEG,
    create_squadron_battle,
    get_formation_error,
    make_npc_ship,
    make_target_ship,
)


def get_answered(battle):
    return battle.snapshot().squadron("crown").answered


def signal_and_run(battle, name, seconds):
    battle.command(0, Signal(name))
    battle.run(seconds=seconds)
    return battle


@pytest.mark.parametrize("flagship", [0, 3, 7])
def test_all_ships_answer_nearest_first_from_default_start(flagship):
    battle = create_squadron_battle(flagship_index=flagship, enemy_count=8)
    battle.command(flagship, Signal("line-ahead"))
    battle.run(seconds=1)
    assert get_answered(battle) == ()
    battle.run(seconds=40)
    answers = [event for event in get_events(battle, "answer") if event.other == flagship]
    assert len(answers) == len(get_answered(battle)) == 7
    assert [abs(event.ship - flagship) for event in answers] == sorted(
        abs(event.ship - flagship) for event in answers
    )
    slots = [get_ship(battle, event.ship).place for event in answers]
    assert sorted(slots) == [1, 2, 3, 4, 5, 6, 7]
    assert slots[0] < slots[2] < slots[4] < slots[6]


def test_npc_ships_on_player_side_start_in_squadron():
    battle = create_battle(
        make_ship(),
        make_npc_ship(y_m=200),
        make_target_ship(side="crown", y_m=400),
        make_npc_ship(side="cabal", x_m=900),
    )
    statuses = [ship.status for ship in battle.snapshot().ships]
    assert statuses == ["under-command", "in-squadron", "unattended", "under-command"]


@pytest.mark.parametrize("line", LINE_BEARINGS_DEG)
def test_line_signal_moves_ship_to_its_formation_slot(line):
    battle = create_battle(make_ship(heading_deg=180), make_npc_ship(x_m=200, y_m=200, heading_deg=180))
    assert get_formation_error(signal_and_run(battle, line, 600), 0, line) < 1
    own_ship, snapshot = get_ship(battle, 1), battle.snapshot()
    assert snapshot.place_m(1) == pytest.approx((own_ship.x_m, own_ship.y_m), abs=own_ship.length_m)
    assert snapshot.place_m(0) is None
    assert signal_and_run(battle, "engage-at-will", 30).snapshot().place_m(1) is None


def test_heave_to_furls_sails_and_keeps_firing():
    battle = create_battle(
        make_ship(y_m=300), make_npc_ship(speed_kn=0), make_target_ship(y_m=-200, modifiers=NEVER_STRIKES)
    )
    hove_to = get_ship(signal_and_run(battle, "heave-to", 120), 1)
    assert (hove_to.signal, hove_to.canvas) == ("heave-to", 0)
    assert abs(hove_to.speed_kn) < 2
    assert hove_to.tally.shots > 0


def test_engage_at_will_cancels_heave_to():
    battle = signal_and_run(
        create_battle(make_ship(y_m=300), make_npc_ship(), make_target_ship(x_m=1500, y_m=-900)),
        "heave-to",
        300,
    )
    assert get_ship(battle, 1).tally.shots == 0
    signal_and_run(battle, "engage-at-will", 600)
    assert get_ship(battle, 1).tally.shots > 0


@pytest.mark.parametrize(("blocker_side", "expected"), [("cabal", ()), ("crown", (1,))])
def test_only_enemy_hull_blocks_signal(blocker_side, expected):
    battle = create_battle(
        make_ship(frozen=True),
        make_npc_ship(y_m=600, frozen=True),
        make_target_ship(side=blocker_side, y_m=300),
    )
    assert get_answered(signal_and_run(battle, "heave-to", 40)) == expected


def test_blocked_signal_is_answered_after_enemy_passes():
    crossing = make_ship(side="cabal", y_m=300, speed_kn=0, modifiers=NEVER_STRIKES)
    battle = signal_and_run(
        create_battle(make_ship(frozen=True), make_npc_ship(y_m=600, frozen=True), crossing), "heave-to", 15
    )
    assert get_answered(battle) == ()
    battle.run(seconds=60)
    assert get_answered(battle) == (1,)


def test_new_signal_replaces_unanswered_signal():
    battle = create_battle(make_ship(), make_npc_ship(y_m=200), make_npc_ship(y_m=3000))
    battle.command(0, Signal("heave-to"))
    run_until(battle, lambda snapshot: snapshot.squadron("crown").answered, interval_s=1)
    signal_and_run(battle, "line-astern", 1)
    assert [ship.signal for ship in battle.snapshot().ships[1:]] == ["heave-to", None]
    assert get_answered(battle) == ()
    run_until(battle, lambda snapshot: snapshot.ships[2].signal, interval_s=1)
    assert [ship.signal for ship in battle.snapshot().ships[1:]] == ["line-astern", "line-astern"]


def test_flagship_strike_clears_signal_and_squadron_engages():
    flagship = make_ship(frozen=True, modifiers=[Modifier("breaking_loss", multiply=0.02)])
    slow_to_answer = make_npc_ship(y_m=900, modifiers=[Modifier("answer_s", add=150)])
    enemy = make_ship(side="cabal", y_m=-100, frozen=True, modifiers=NEVER_STRIKES)
    battle = signal_and_run(
        create_battle(flagship, make_npc_ship(y_m=500), slow_to_answer, enemy), "heave-to", 30
    )
    assert get_answered(battle) == (1,)
    battle.command(3, GunOrder("port", "fire-at-will"))
    run_until(battle, lambda snapshot: snapshot.ships[0].struck, timeout_s=100, interval_s=1)
    battle.run(seconds=150)
    assert battle.snapshot().squadron("crown").signal is None
    assert [(ship.signal, ship.status) for ship in battle.snapshot().ships[1:3]] == [
        (None, "under-command"),
        (None, "in-squadron"),
    ]
    assert battle.snapshot().squadron("crown").flagship == 1
    run_until(battle, lambda snapshot: snapshot.ships[1].tally.shots, interval_s=10)


def test_ship_made_npc_after_signal_gets_last_slot():
    battle = signal_and_run(
        create_battle(make_ship(), make_ship(y_m=200), make_npc_ship(y_m=400)), "line-astern", 20
    )
    battle.command(1, SetCommander("npc"))
    battle.run(seconds=20)
    assert [ship.place for ship in battle.snapshot().ships] == [0, 2, 1]
