"""Captain behaviour among friendly ships, before any signal."""

import math

import pytest

from navalsim_core import Modifier, units
from navalsim_core.testing.battles import (
    CLASSES,
    NEVER_STRIKES,
    create_battle,
    create_solo_battle,
    get_events,
    get_ship,
    make_ship,
)


def test_flagship_has_no_effect_before_first_signal():
    def simulate_with_neighbour(commander):
        enemy = make_ship(side="cabal", commander="npc", x_m=900, heading_deg=270, modifiers=NEVER_STRIKES)
        battle = create_battle(
            make_ship(commander="npc", modifiers=[Modifier("admiral", multiply=0)]),
            enemy,
            make_ship(commander=commander, y_m=3000),
            casualties=0,
        )
        battle.run(seconds=400)
        return get_ship(battle)

    with_flagship, without_flagship = simulate_with_neighbour("player"), simulate_with_neighbour("none")
    assert (with_flagship.status, without_flagship.status) == ("in-squadron", "under-command")
    assert (with_flagship.x_m, with_flagship.y_m, with_flagship.tally) == (
        without_flagship.x_m,
        without_flagship.y_m,
        without_flagship.tally,
    )
    assert with_flagship.tally.shots > 0


def compute_start_pose(ship_class, heading_deg, seconds):
    """Return the pose from which a ship under full sail reaches the origin in `seconds`, including leeway."""
    own_ship = get_ship(create_solo_battle(ship_class, heading_deg=heading_deg, sail="full"))
    course = math.radians(heading_deg + own_ship.leeway_deg)
    distance_m = seconds * own_ship.speed_kn * units.KNOT_MS / math.cos(math.radians(own_ship.leeway_deg))
    return {
        "x_m": -distance_m * math.sin(course),
        "y_m": -distance_m * math.cos(course),
        "heading_deg": heading_deg,
    }


@pytest.mark.parametrize("ship_class", CLASSES)
@pytest.mark.parametrize(("player_deg", "ally_deg"), [(270, 90), (225, 135), (90, 180), (180, 260)])
def test_ally_avoids_player_on_collision_course(ship_class, player_deg, ally_deg):
    def does_collide(commander):
        player, ally = (
            compute_start_pose(ship_class, heading_deg, 60) for heading_deg in (player_deg, ally_deg)
        )
        enemy_position = {"x_m": -10 * ally["x_m"], "y_m": -10 * ally["y_m"]}
        battle = create_battle(
            make_ship(ship_class, sail="full", **player),
            make_ship(ship_class, sail="full", commander=commander, **ally),
            make_ship(side="cabal", frozen=True, **enemy_position),
        )
        battle.run(seconds=110)
        return bool(get_events(battle, "contact"))

    assert (does_collide("none"), does_collide("npc")) == (True, False)
