"""Constraints between levers. Each prevents a known degenerate kind of battle."""

import math
from collections.abc import Iterator
from typing import cast

import numpy as np

from navalsim_core.rules.ship_template import ShipTemplate
from navalsim_core.sim.crew.stations import allocate_crew, count_sail_crew_needed
from navalsim_core.sim.enums import FULL_SAIL, PORT, SAIL, STARBOARD
from navalsim_core.sim.runtime.structs import allocate_structs
from navalsim_core.sim.state import Ship


def find_violations(template: ShipTemplate) -> Iterator[str]:
    """Yield a message for each lever constraint that `template` violates."""
    # A crew that recovers between broadsides fights on to near-total casualties.
    lull_s, reload_s = float(template.stats["lull_s"][0]), compute_worst_reload_s(template)
    if lull_s <= reload_s:
        yield (
            f"{template.particulars.key}: morale recovers after a lull of {lull_s:.0f} s, but the slowest "
            f"reload takes {reload_s:.0f} s; lengthen lull_s or lower breaking_point.losses"
        )


def compute_worst_reload_s(template: ShipTemplate) -> float:
    """Return the longest reload with both batteries manned, full sail set and breaking-point casualties."""
    if not len(template.guns):
        return 0.0
    ships = allocate_structs(Ship, 1)
    ships["stats"] = template.stats
    ship = cast(Ship, ships.view(np.recarray)[0])
    ship.sail = FULL_SAIL
    ship.casualties = int(
        min(1.0, ship.stats.breaking_loss * (1.0 + ship.stats.breaking_spread)) * ship.stats.complement
    )
    ship.stations[SAIL].needed = count_sail_crew_needed(ship)
    for battery_index in (PORT, STARBOARD):
        ship.batteries[battery_index].manned = True
        ship.stations[battery_index].needed = template.guns["crew"][
            template.guns["battery"] == battery_index
        ].sum()
    crew_fraction = allocate_crew(ship)[PORT] / ship.stations[PORT].needed
    work_rate = crew_fraction * ship.stats.work_rate * ship.stats.shaken_work_share
    return float(template.guns["reload_s"].max() / work_rate) if work_rate else math.inf
