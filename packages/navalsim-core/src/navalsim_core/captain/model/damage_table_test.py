import math
import statistics

import pytest

from navalsim_core import GunOrder
from navalsim_core.captain.model.damage_table import interpolate_damage
from navalsim_core.sim.runtime.jit import to_recarray
from navalsim_core.testing.battles import create_battle, make_ship
from navalsim_core.testing.captains import make_npc_ship, make_target_ship

LEVERS = {"dispersion": 2.7, "casualties": 1}


def predict_damage(ship_class, range_m, aspect_deg):
    battle = create_battle(
        make_npc_ship(ship_class, frozen=True), make_target_ship(ship_class, x_m=900), **LEVERS
    )
    battle.run(seconds=1)
    aspect = math.radians(aspect_deg)
    return interpolate_damage(
        to_recarray(battle._engine.blackboards)[0].firepower,
        range_m * math.cos(aspect),
        range_m * math.sin(aspect),
    )


def measure_damage(ship_class, range_m, aspect_deg):
    """Return the fraction of a crew lost to one broadside, averaged over 60 pairs of ships."""
    ships = []
    for pair_index in range(60):
        ships.append(make_ship(ship_class, y_m=9000 * pair_index, heading_deg=0, frozen=True))
        ships.append(
            make_target_ship(ship_class, x_m=range_m, y_m=9000 * pair_index, heading_deg=270 + aspect_deg)
        )
    battle = create_battle(*ships, **LEVERS)
    for order, seconds in (("load", 90), ("fire-at-will", 5)):
        for index in range(0, len(ships), 2):
            battle.command(index, GunOrder("starboard", order))
        battle.run(seconds=seconds)
    return statistics.mean(target.casualties / target.complement for target in battle.snapshot().ships[1::2])


@pytest.mark.parametrize(("range_m", "aspect_deg"), [(70, 90), (100, 180), (100, 45), (250, 90)])
@pytest.mark.parametrize("ship_class", ["brig", "frigate", "seventy-four"])
def test_predicted_damage_is_within_50_percent_of_measured(ship_class, range_m, aspect_deg):
    assert predict_damage(ship_class, range_m, aspect_deg) == pytest.approx(
        measure_damage(ship_class, range_m, aspect_deg), rel=0.5
    )


def test_predicted_damage_rises_with_rake_and_falls_with_range():
    assert (
        predict_damage("frigate", 100, 180)
        > 2 * predict_damage("frigate", 100, 90)
        > 4 * predict_damage("frigate", 400, 90)
    )
