import pytest

from navalsim_core import (
    AutoTrim,
    Battle,
    Board,
    Brace,
    GunOrder,
    Helm,
    SetSail,
    SetShot,
    SetStaysails,
    SetTarget,
    Setup,
    Signal,
    apply_commands,
    is_command_enabled,
    load_rules,
)

LINK = "navalsim://battle?crown=frigate:player,brig&cabal=brig&seed=1"


def get_orders(snapshot):
    ship = snapshot.ships[0]
    return (
        *(ship.helm, ship.sail, ship.auto_trim, ship.port.order, ship.starboard.shot, ship.target),
        *(ship.boarding.ordered, ship.staysails_ordered, snapshot.squadron("crown").signal),
    )


@pytest.mark.parametrize(
    "commands",
    [
        [Helm(-1), SetSail("none"), GunOrder("port", "load"), SetTarget(2)],
        [Brace("fore", 500)],
        [Brace("fore", 10), AutoTrim(True), Signal("heave-to")],
        [SetShot("starboard", "chain"), Board(True), SetStaysails(True)],
    ],
)
def test_applied_commands_match_next_step_and_leave_snapshot_unchanged(commands):
    battle = Battle(Setup.from_link(f"{LINK}&rules=extended"))
    before, digest = battle.snapshot(), battle.digest()
    predicted = apply_commands(before, 0, commands)
    assert (battle.digest(), get_orders(before)) == (digest, get_orders(battle.snapshot()))
    for command in commands:
        battle.command(0, command)
    battle.step()
    assert get_orders(predicted) == get_orders(battle.snapshot()) != get_orders(before)


@pytest.mark.parametrize(
    ("ruleset", "special_shot", "expected"),
    [("launch", 0, False), ("launch", 1, False), ("extended", 0, False), ("extended", 1, True)],
)
def test_command_is_enabled_only_if_accepted_and_effective(ruleset, special_shot, expected):
    stats = {"special_shot": {"base": special_shot, "mark": "tuning guess"}}
    rules = load_rules({"ships": {name: {"stats": stats} for name in ("frigate", "brig")}})
    snapshot = Battle(Setup.from_link(f"{LINK}&rules={ruleset}"), rules).snapshot()
    assert (is_command_enabled(snapshot, SetShot), is_command_enabled(snapshot, Helm)) == (expected, True)
