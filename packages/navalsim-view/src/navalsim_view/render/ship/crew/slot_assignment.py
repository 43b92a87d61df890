"""Assigns a ship's crew to slots, and computes each figure's animation progress."""

import math
from functools import lru_cache

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from navalsim_core import SAIL_LEVELS, Ship, Station
from navalsim_view.interpolation.numeric import Floats
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.ship.crew.slots import MEN_PER_FIGURE, CrewSlots
from navalsim_view.render.ship.geometry.joints import PIECE_STRIDE
from navalsim_view.render.ship.geometry.mesh import Vertices, create_vertex_dtype

PROGRESS = create_vertex_dtype(progress=2)
"""A figure's walk progress, and either its gun's load or its climb progress."""

DESCENT_MARGIN = 0.3
"""The remaining change in canvas level at which topmen start down, reaching the deck at zero."""
WALK_FRACTION = 0.2
"""The fraction of a station's fill time for which each figure is shown walking."""


@frozen(eq=False)
class SlotAssignment:
    """The occupied slots of one ship. Within a station, figures that have not yet arrived come last."""

    slots: Vertices
    stations: tuple[slice, slice, slice]
    """Row slices of the port battery, starboard battery and sail crew. Helm and idle rows follow."""
    guns: NDArray[np.intp]
    """The gun index of each row of the two batteries."""
    initial_progress: NDArray[np.float32]
    """`PROGRESS` rows with every figure at its slot and no work done."""


def assign_slots(slots: CrewSlots, ship: Ship, fallen: frozenset[int] = frozenset()) -> SlotAssignment:
    """Return the occupied `slots` of `ship`. Figures assigned to `fallen` pieces stay on deck."""
    (port, starboard, sails), figures_per_man = _get_stations(ship), slots.exposed_fraction / MEN_PER_FIGURE
    return _fill_slots(
        slots,
        ship.casualties < ship.complement and ship.active,
        round((port.present + port.coming) * figures_per_man),
        round((starboard.present + starboard.coming) * figures_per_man),
        round((sails.present + sails.coming) / MEN_PER_FIGURE),
        round(ship.off_station * figures_per_man),
        fallen,
    )


@lru_cache(maxsize=32)
def _fill_slots(
    slots: CrewSlots, steered: bool, port: int, starboard: int, sails: int, idle: int, fallen: frozenset[int]
) -> SlotAssignment:
    """Fill `slots` with the given figure counts. Gunners start from idle slots, so they never teleport."""
    gun_count, free = slots.exposed_guns.shape[1], np.ones(len(slots.idle), bool)
    batteries, first = [], 0
    for battery, count in zip(slots.batteries, (port, starboard), strict=True):
        rows = battery[:count].copy()
        taken = slice(first, first + len(rows))
        rows["start"][:, :3], free[taken] = slots.idle["deck"][taken, :3], False
        batteries.append(rows)
        first += gun_count * math.ceil(len(rows) / max(gun_count, 1))
    sailors = slots.sails[:sails].copy()
    grounded = np.isin(sailors["joint"][:, 0] // PIECE_STRIDE, list(fallen))
    sailors["aloft"][grounded, 3], sailors["joint"][grounded] = -1, 0
    groups = [*batteries, sailors, slots.helm[: None if steered else 0], slots.idle[free][:idle]]
    ends = np.cumsum([len(rows) for rows in groups]).tolist()
    gun_indices = [
        np.resize(indices, len(rows)) for indices, rows in zip(slots.exposed_guns, batteries, strict=True)
    ]
    stations = slice(0, ends[0]), slice(ends[0], ends[1]), slice(ends[1], ends[2])
    return SlotAssignment(
        np.concatenate(groups), stations, np.concatenate(gun_indices), np.full((ends[-1], 2), (1, 0), "f4")
    )


def compute_progress(assignment: SlotAssignment, state: InterpolatedState, index: int) -> NDArray[np.float32]:
    """Return a `PROGRESS` row for each figure in `assignment`, for ship `index`."""
    before, ship, blend = state.before.ships[index], state.snapshot.ships[index], state.blend
    rows = assignment.initial_progress.copy()
    if ship.men_moving:
        for span, previous, station in zip(
            assignment.stations, _get_stations(before), _get_stations(ship), strict=True
        ):
            if station.coming:
                rows[span, 0] = _compute_walk_progress(span.stop - span.start, previous, station, blend)
    if gunner_count := len(assignment.guns):
        guns = state.snapshot.guns
        rows[:gunner_count, 1] = guns.load[guns.ship.searchsorted(index) :][assignment.guns]
    if ship.aloft or before.aloft:
        start, end = _get_climb_progress(before), _get_climb_progress(ship)
        rows[assignment.stations[2], 1] = start + blend * (end - start)
    return rows


def _get_stations(ship: Ship) -> tuple[Station, Station, Station]:
    return ship.port.crew, ship.starboard.crew, ship.sail_crew


def _compute_walk_progress(count: int, previous: Station, station: Station, blend: float) -> Floats:
    """Return the walk progress of `count` figures, each arriving when the men that it represents do.

    A station's remaining fill time is proportional to the square root of `coming`, so that measures time.
    """
    men, coming = station.present + station.coming, station.coming - station.arrival
    if previous.coming >= station.coming:
        coming += (1 - blend) * (previous.coming - previous.arrival - coming)
    arrivals = 1 - np.sqrt(1 - (np.arange(count) + 0.5) / max(count, 1))
    now = 1 - math.sqrt(min(coming / men, 1))
    return np.asarray((1 - (arrivals - now) / np.minimum(arrivals, WALK_FRACTION)).clip(0, 1))


def _get_climb_progress(ship: Ship) -> float:
    return min(ship.aloft, abs(SAIL_LEVELS.index(ship.sail) - ship.canvas) / DESCENT_MARGIN)
