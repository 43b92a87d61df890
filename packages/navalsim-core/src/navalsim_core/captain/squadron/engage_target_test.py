import pytest

from navalsim_core import (
    EXTENDED_SIGNALS,
    SIGNALS,
    Battle,
    Modifier,
    NavalsimError,
    Scene,
    SetCommander,
    SetTarget,
    Setup,
    Signal,
    list_signals,
)
from navalsim_core.testing.battles import make_ship, run_until
from navalsim_core.testing.captains import make_npc_ship, make_target_ship

NEAR, FAR = 3, 4
ENGAGE_TARGET = Signal("engage-target")


def create_signal_battle(ruleset="extended", modifiers=()):
    """Return a frozen flagship and two consorts, with one enemy near them and one far to leeward."""
    ships = [
        make_ship(frozen=True, modifiers=modifiers),
        *(make_npc_ship(x_m=x_m, y_m=-200, heading_deg=180) for x_m in (-200, 0)),
        make_target_ship(x_m=500),
        make_target_ship("cutter", y_m=-1500),
    ]
    return Battle(Setup(ships, ruleset=ruleset))


def signal_target(battle, target):
    battle.command(0, SetTarget(target))
    battle.command(0, ENGAGE_TARGET)
    battle.run(seconds=40)


def get_consort_targets(battle):
    return [ship.target for ship in battle.snapshot().ships[1:3]]


def test_squadron_attacks_signalled_enemy_then_chooses_its_own():
    battle = create_signal_battle()
    signal_target(battle, FAR)
    assert get_consort_targets(battle) == [FAR, FAR]
    run_until(battle, lambda snapshot: snapshot.ships[FAR].struck, interval_s=5)
    battle.run(seconds=2)
    assert get_consort_targets(battle) == [NEAR, NEAR]


def test_target_is_fixed_until_next_signal():
    battle = create_signal_battle()
    signal_target(battle, FAR)
    battle.command(0, SetTarget(NEAR))
    battle.run(seconds=5)
    assert (battle.snapshot().squadron("crown").target, *get_consort_targets(battle)) == (FAR, FAR, FAR)
    signal_target(battle, NEAR)
    assert get_consort_targets(battle) == [NEAR, NEAR]


@pytest.mark.parametrize("target", [None, 1])
def test_signal_without_enemy_target_names_nearest_enemy(target):
    battle = create_signal_battle()
    signal_target(battle, target)
    assert battle.snapshot().squadron("crown").target == NEAR


@pytest.mark.parametrize("command", [Signal("engage-at-will"), SetCommander("none")])
def test_new_signal_or_flagship_clears_target(command):
    battle = create_signal_battle()
    signal_target(battle, FAR)
    battle.command(0, command)
    battle.step()
    assert battle.snapshot().squadron("crown").target != FAR


def test_saved_record_replays_signal(tmp_path):
    battle = create_signal_battle()
    signal_target(battle, FAR)
    battle.record().save(tmp_path / "record.json")
    assert Scene.load(tmp_path / "record.json").first_difference_s() is None


def test_launch_rejects_signal():
    battle = create_signal_battle("launch")
    assert list_signals(battle.snapshot()) == SIGNALS == EXTENDED_SIGNALS[:6]
    with pytest.raises(NavalsimError, match="engage-target is not in the launch rules"):
        battle.command(0, ENGAGE_TARGET)


def test_flagship_without_stat_cannot_signal():
    battle = create_signal_battle(modifiers=[Modifier("target_signal", multiply=0)])
    signal_target(battle, FAR)
    assert battle.snapshot().squadron("crown").signal is None
