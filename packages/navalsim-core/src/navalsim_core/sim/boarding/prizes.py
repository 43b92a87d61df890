"""Capturing a ship, and steering the prize away from the battle."""

import math

from navalsim_core.sim.allegiance import is_active
from navalsim_core.sim.boarding.grapples import append_pair_event, release_lashing
from navalsim_core.sim.crew.stations import count_fit_men
from navalsim_core.sim.enums import FURLED, PRIZE, TOPSAILS
from navalsim_core.sim.geometry import get_distance
from navalsim_core.sim.runtime.deterministic_math import clamp, compute_bearing, wrap_180
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.runtime.structs import Array
from navalsim_core.sim.sailing.sails import order_sail
from navalsim_core.sim.state import Event, Ship, World

# Tuning guesses.
_MAX_PRIZE_CREW_FRACTION = 0.25  # of a captor's fit men
_SAFE_DISTANCE_M = 1200.0
_MAX_OFF_DOWNWIND_DEG = 70.0  # limit of a prize's course from dead downwind
_FULL_HELM_ERROR_DEG = 25.0


@jit
def take_prize(world: World, events: Array[Event], captor: Ship, prize: Ship) -> None:
    """Move a prize crew from `captor` to `prize`, zero its morale so that it strikes, and release both."""
    requested = math.ceil(captor.stats.prize_crew_share * prize.stats.complement)
    crew_count = min(
        requested, captor.boarders.present, int(_MAX_PRIZE_CREW_FRACTION * count_fit_men(captor))
    )
    captor.boarders.present -= crew_count
    captor.boarding.men_away += crew_count
    captor.boarding.ordered = prize.boarding.ordered = False
    prize.boarding.prize, prize.boarding.prize_crew = True, crew_count
    prize.boarding.taken_step, prize.morale = world.step + 1, 0.0
    release_lashing(world, captor, prize)
    append_pair_event(world, events, PRIZE, captor, prize)


@jit
def steer_prize(world: World, ships: Array[Ship], prize: Ship) -> None:
    """Steer `prize` under topsails away from the nearest active ship, and furl at `_SAFE_DISTANCE_M`."""
    nearest_m, away_deg = _SAFE_DISTANCE_M, 0.0
    for other in ships:
        if is_active(other) and get_distance(prize, other) < nearest_m:
            nearest_m = get_distance(prize, other)
            away_deg = compute_bearing(prize.x_m - other.x_m, prize.y_m - other.y_m)
    if nearest_m == _SAFE_DISTANCE_M:
        prize.sail, prize.helm = FURLED, 0.0
        return
    downwind_deg = world.wind_from_deg + 180.0
    course_deg = clamp(wrap_180(away_deg - downwind_deg), -_MAX_OFF_DOWNWIND_DEG, _MAX_OFF_DOWNWIND_DEG)
    helm = clamp((course_deg - wrap_180(prize.heading_deg - downwind_deg)) / _FULL_HELM_ERROR_DEG, -1.0, 1.0)
    order_sail(prize, TOPSAILS)
    prize.auto_trim, prize.helm = True, helm if prize.ahead_ms >= 0.0 else -helm
