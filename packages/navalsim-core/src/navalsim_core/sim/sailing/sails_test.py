import pytest

from navalsim_core import GunOrder, Modifier, SetSail
from navalsim_core.testing.battles import CLASSES, command_all, create_solo_battle, get_ship, run_until

pytestmark = pytest.mark.parametrize("ship_class", CLASSES)


def measure_sail_change(battle, level, canvas):
    """Order sail `level`. Return the delay before the canvas moves, and the further time to `canvas`."""
    before = get_ship(battle).canvas
    battle.command(0, SetSail(level))
    wait_s = run_until(battle, lambda snapshot: snapshot.ships[0].canvas != before)
    return wait_s, run_until(battle, lambda snapshot: snapshot.ships[0].canvas == canvas)


@pytest.mark.parametrize(("level", "canvas"), [("full", 2), ("none", 0)])
def test_canvas_moves_only_after_topmen_are_aloft(ship_class, level, canvas):
    battle = create_solo_battle(ship_class, sail="topsails")
    battle.command(0, SetSail(level))
    battle.run(seconds=3)
    assert (get_ship(battle).sail, get_ship(battle).canvas) == (level, 1)
    assert 0 < get_ship(battle).aloft < 1
    battle.run(seconds=6)
    assert get_ship(battle).aloft == 1
    assert 0 < abs(get_ship(battle).canvas - 1) < 1
    run_until(battle, lambda snapshot: snapshot.ships[0].canvas == canvas, timeout_s=20, interval_s=0.5)


def test_half_sail_crew_doubles_sail_change_time(ship_class):
    def get_base_value(stat):
        return create_solo_battle(ship_class).explain(0, stat).effective

    # Forty men, twenty of them for the sails. Manning the guns takes ten of those.
    overrides = {"complement": 40, "full_sail_hands": 0.49, "kept_hands": 0.49}
    modifiers = [Modifier(stat, add=value - get_base_value(stat)) for stat, value in overrides.items()]
    full_crew, half_crew = (
        create_solo_battle(ship_class, sail="full", modifiers=modifiers) for _ in range(2)
    )
    command_all(half_crew, GunOrder("port", "load"), GunOrder("starboard", "load"))
    half_crew.run(seconds=30)
    assert (get_ship(full_crew).sail_crew.present, get_ship(half_crew).sail_crew.present) == (20, 10)
    wait_s, work_s = measure_sail_change(full_crew, "topsails", 1)
    assert measure_sail_change(half_crew, "topsails", 1) == pytest.approx((2 * wait_s, 2 * work_s), abs=0.2)


def test_countermanded_order_reverses_from_current_canvas(ship_class):
    battle = create_solo_battle(ship_class, sail="topsails")
    _, full_level_s = measure_sail_change(create_solo_battle(ship_class, sail="full"), "topsails", 1)
    battle.command(0, SetSail("full"))
    run_until(battle, lambda snapshot: snapshot.ships[0].canvas >= 1.5)
    wait_s, work_s = measure_sail_change(battle, "topsails", 1)
    assert wait_s < 0.1
    assert work_s == pytest.approx(full_level_s / 2, abs=0.2)
