"""Compares the motion model with the simulation, including for a ship with non-standard stats."""

import math

import pytest

from navalsim_core import Modifier
from navalsim_core.captain.blackboard import ALL_SAIL, BACKED, EASY_SAIL, set_leg
from navalsim_core.captain.model.motion import observe_motion, predict_motion
from navalsim_core.sim.runtime.jit import to_recarray
from navalsim_core.testing.battles import CLASSES, create_battle, get_ship
from navalsim_core.testing.captains import make_npc_ship, make_target_ship

NON_STANDARD_MODIFIERS = [
    Modifier("turn_radius", multiply=1.5),
    Modifier("burthen_tons", multiply=0.6),
    Modifier("drive", multiply=0.7),
]
MANOEUVRES = {
    "stand on": (85, 85, ALL_SAIL),
    "wear": (100, 270, ALL_SAIL),
    "tack": (100, -85, ALL_SAIL),
    "shorten sail": (200, 200, EASY_SAIL),
    "back topsails": (100, 100, BACKED),
}


@pytest.mark.parametrize("manoeuvre", MANOEUVRES)
@pytest.mark.parametrize(
    ("ship_class", "modifiers"),
    [*((ship_class, ()) for ship_class in CLASSES), ("frigate", NON_STANDARD_MODIFIERS)],
)
def test_model_predicts_manoeuvre_within_two_lengths(ship_class, modifiers, manoeuvre):
    heading_deg, course_deg, canvas = MANOEUVRES[manoeuvre]
    battle = create_battle(
        make_npc_ship(ship_class, heading_deg=heading_deg, sail="full", modifiers=modifiers),
        make_target_ship(ship_class, x_m=9000),
    )
    battle.run(seconds=1)
    world, ships, blackboards = map(
        to_recarray, (battle._engine.world, battle._engine.ships, battle._engine.blackboards)
    )
    memory, motion = blackboards[0], observe_motion(world[0], ships[0])
    memory.replan_step = 1 << 40
    set_leg(memory.plan.first, course_deg, canvas, math.inf)

    for _ in range(12):
        motion = predict_motion(memory.model, motion, course_deg, canvas, memory.interval_s)
    battle.run(seconds=12 * memory.interval_s)
    actual = get_ship(battle)
    assert math.hypot(actual.x_m - motion.x_m, actual.y_m - motion.y_m) < 2 * actual.length_m
