import pytest

from navalsim_core import Signal
from navalsim_core.testing.battles import CLASSES, create_battle, make_ship
from navalsim_core.testing.captains import iter_snapshots, make_npc_ship, make_target_ship


@pytest.mark.parametrize("heading_deg", [85, 180, 230])
@pytest.mark.parametrize("ship_class", CLASSES)
def test_heave_to_backs_sails_stops_within_two_minutes_and_furls(ship_class, heading_deg):
    battle = create_battle(
        make_ship(y_m=300),
        make_npc_ship(ship_class, heading_deg=heading_deg, sail="full"),
        make_target_ship(x_m=9000),
    )
    battle.command(0, Signal("heave-to"))
    samples = [snapshot.ships[1] for snapshot in iter_snapshots(battle, 300)]
    assert any(state.main.aback and state.sail == "topsails" for state in samples)
    assert max(abs(state.speed_kn) for state in samples[59:]) < 1
    assert samples[-1].canvas == 0
