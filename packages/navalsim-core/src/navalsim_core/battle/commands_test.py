import pytest

from navalsim_core import (
    AutoTrim,
    Board,
    Brace,
    ChaseOrder,
    FireNow,
    GunOrder,
    Helm,
    NavalsimError,
    SetCommander,
    SetSail,
    SetShot,
    SetStaysails,
    SetTarget,
    Signal,
)
from navalsim_core.battle.commands import COMMAND_TYPES, pack_command, unpack_command
from navalsim_core.sim.commands import COMMAND_KINDS
from navalsim_core.testing.battles import create_solo_battle, get_ship

SAMPLE_COMMANDS = [
    Helm(-0.25),
    SetSail("full"),
    Brace("main", -20),
    AutoTrim(True),
    GunOrder("starboard", "load"),
    Signal("heave-to"),
    SetCommander("none"),
    SetTarget(None),
    SetTarget(3),
    SetShot("port", "chain"),
    Board(True),
    SetStaysails(False),
    ChaseOrder("at-rig"),
    FireNow("starboard"),
]


def test_every_command_round_trips_through_packing():
    assert {type(command) for command in SAMPLE_COMMANDS} == set(COMMAND_TYPES.values())
    assert set(COMMAND_TYPES) == set(COMMAND_KINDS)
    assert [
        unpack_command(*pack_command(0, 0, command)[2:]) for command in SAMPLE_COMMANDS
    ] == SAMPLE_COMMANDS


def test_unknown_command_kind_raises_without_side_effects():
    battle = create_solo_battle()
    with pytest.raises(ValueError, match="not an index into COMMAND_KINDS"):
        battle._engine.run([(0, 0, len(COMMAND_KINDS), 0, 0.0)], None, 1, False)
    assert get_ship(battle).commander == "player"


def test_out_of_range_target_is_rejected():
    with pytest.raises(NavalsimError, match="there is no ship 1 to target"):
        create_solo_battle().command(0, SetTarget(1))
