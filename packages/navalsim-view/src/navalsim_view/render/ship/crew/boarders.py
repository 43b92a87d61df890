"""Positions of boarding parties and prize crews. Values were tuned visually.

Both decks share one lateral coordinate, in deck breadths from the touching rails. Each party stands behind a
front line that `gain` moves. At each whole second, every figure is on one deck or the other.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from navalsim_core import SIDES, Ship
from navalsim_view.interpolation.boarding_animation import RETREAT_S, BoardingAnimation
from navalsim_view.interpolation.numeric import Floats, smoothstep
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.ship.crew.slots import MEN_PER_FIGURE, SLOT, CrewAnimation, CrewSlots
from navalsim_view.render.ship.geometry.hull_surface import Gunwale, build_gunwale
from navalsim_view.render.ship.geometry.mesh import UP, Vertices, lerp

MAX_BOARDERS = 90
_RANDOM_VALUES = np.random.default_rng(0).random((3, MAX_BOARDERS))
_ALONG_RAIL = (0.618034 * np.arange(MAX_BOARDERS)) % 1 * 2 - 1
_SPREAD = 0.3
"""The half-length of the melee, as a fraction of the shorter ship's length."""
_MAX_ADVANCE, _PARTY_DEPTH = 0.72, 0.36
"""In deck breadths: the front's position at a `gain` of 1, and the depth of a party behind it."""
_GATHER_S, _RUN_S, _LEAP_M, _BELOW_M = 6.0, 2.5, 1.7, 2.2
_RETREATING_FRACTION = 0.7
"""The fraction of the crew drawn retreating, after the snapshot has returned it to its stations."""

Figures = tuple[Vertices, NDArray[np.float32]]
"""`SLOT` rows, and `PROGRESS` rows whose second component is the run animation's weight."""


class ContactEdge(NamedTuple):
    """The part of one ship's side that touches another ship."""

    gunwale: Gunwale
    side: float
    centre_m: float
    half_length_m: float
    """Signed. The two ships' signs differ if they have opposite headings."""

    @classmethod
    def from_state(cls, state: InterpolatedState, index: int, other_index: int) -> ContactEdge:
        (length_m, other_m), bows = state.sizes_m[[index, other_index], 0].tolist(), state.forward_vectors
        x, y, _, _ = np.linalg.solve(state.matrices[index], state.matrices[other_index][:, 3]).tolist()
        aft_m, fore_m = (np.clip(y + end * other_m, -0.45 * length_m, 0.42 * length_m) for end in (-0.5, 0.5))
        half_m = max(min(_SPREAD * min(length_m, other_m), 0.5 * (fore_m - aft_m)), 0.06 * length_m)
        sign = -1 if other_index < index and bows[index] @ bows[other_index] < 0 else 1
        table = build_gunwale(state.snapshot.ships[index].particulars)
        return cls(table, 1.0 if x > 0 else -1.0, 0.5 * (aft_m + fore_m), sign * half_m)

    def get_rail_points(self, along: Floats) -> Floats:
        """Return points on the rail. `along` runs from -1 at one end of the edge to 1 at the other."""
        return self.gunwale.get_rail_points(self.centre_m + self.half_length_m * along, self.side)

    def get_deck_points(self, along: Floats, inboard: Floats) -> Floats:
        """Return points on deck. `inboard` runs from 0 at this rail to 1 at the opposite one."""
        across = self.side * 0.88 * (1 - 2 * np.minimum(inboard, 1))
        return self.gunwale.get_deck_points(self.centre_m + self.half_length_m * along, across)


class BoardingArea(NamedTuple):
    """Two lashed decks, in the model space of one of the ships."""

    own: ContactEdge
    other: ContactEdge
    other_to_own: Floats

    @classmethod
    def from_state(cls, state: InterpolatedState, index: int) -> BoardingArea:
        other_index = state.boardings[index].other_index
        other_to_own = np.linalg.solve(state.matrices[index], state.matrices[other_index])
        return cls(
            ContactEdge.from_state(state, index, other_index),
            ContactEdge.from_state(state, other_index, index),
            other_to_own,
        )

    def get_points(self, along: Floats, across: Floats) -> Floats:
        """Return deck points at (`along`, `across`). Positive `across` is on the other ship."""
        on_other = transform_points(self.other_to_own, self.other.get_deck_points(along, np.abs(across)))
        return np.where((across > 0)[:, None], on_other, self.own.get_deck_points(along, np.abs(across)))


def transform_points(matrix: Floats, points: Floats) -> Floats:
    return np.asarray(points @ matrix[:3, :3].T + matrix[:3, 3])


def compute_front(gain: float) -> float:
    """Return the front's position for `gain`, in deck breadths. It moves fastest near a `gain` of 0."""
    return float(_MAX_ADVANCE * np.sign(gain) * abs(gain) ** 0.65)


def create_party(state: InterpolatedState, index: int) -> Figures:
    """Return the attacking or defending figures of ship `index`."""
    ship, animation = state.snapshot.ships[index], state.boardings[index]
    area, count = BoardingArea.from_state(state, index), _count_figures(ship, animation)
    (rank, delay, seed), along = _RANDOM_VALUES[:, :count], _ALONG_RAIL[:count]
    behind = 0.035 + _PARTY_DEPTH * rank**1.6
    start_across, end_across = (compute_front(gain) - behind for gain in animation.gains)
    start, end = area.get_points(along, start_across), area.get_points(along, end_across)
    positions, leaps = lerp(start, end, animation.fraction), (start_across > 0) != (end_across > 0)
    positions += UP * (leaps * _LEAP_M * 4 * animation.fraction * (1 - animation.fraction))[:, None]
    running = smoothstep(np.linalg.norm(end - start, axis=-1), 0.5, 1.5)

    # Figures emerge from a hatch at staggered times, and later return to it.
    emerged = (animation.lashed_s - _GATHER_S * delay) / _RUN_S
    if animation.parted_s is not None:
        emerged = np.minimum(emerged, 1 - (animation.parted_s - RETREAT_S - delay) / _RUN_S)
    if ship.struck_at_s is not None:
        emerged = np.minimum(emerged, 1 - (state.time_s - ship.struck_at_s - 2 * delay) / _RUN_S)
    hatch = area.own.get_deck_points(0.6 * along, np.full(count, 0.5))
    positions = lerp(hatch, positions, smoothstep(emerged, 0.2, 1))
    positions -= UP * _BELOW_M * (1 - smoothstep(emerged, 0, 0.25))[:, None]
    running = np.maximum(running, 1 - smoothstep(emerged, 0.85, 1))

    retreating = (running > 0.5) & (animation.parted_s is not None)
    opponent = state.snapshot.ships[animation.other_index]
    engaged = any(animation.gains) and animation.parted_s is None and opponent.active
    rows = np.zeros(count, SLOT)
    rows["start"][:, :3] = rows["deck"][:, :3] = positions
    rows["start"][:, 3], rows["deck"][:, 3] = seed, np.pi * (retreating - 0.5 * area.own.side) + seed - 0.5
    rows["aloft"] = SIDES.index(ship.side), 0, 0, -1
    rows["stow"][:, 3] = np.where(engaged & (rank < 0.55), CrewAnimation.FIGHT, CrewAnimation.CHEER)
    return rows, np.array([np.ones(count), running], "f4").T


def create_prize_crew(slots: CrewSlots, ship: Ship) -> Figures:
    """Return the figures of the prize crew of `ship`, filling the helm first and then the braces."""
    count = -(-ship.boarding.prize_crew // MEN_PER_FIGURE)
    rows = np.concatenate([slots.helm, slots.sails[::-3]])[:count]
    sailors = rows[len(slots.helm) :]
    sailors["joint"], sailors["stow"][:, 3] = 0, CrewAnimation.STAND
    rows["aloft"] = SIDES.index(ship.prize_of or ship.side), 0, 0, -1
    return rows, np.full((len(rows), 2), (1, 0), "f4")


def _count_figures(ship: Ship, animation: BoardingAnimation) -> int:
    men: float = ship.boarding.party.present + ship.boarding.party.coming
    if (ship.struck_at_s or np.inf) <= (ship.boarding.grappled_at_s or 0):
        men = 0
    elif not ship.active or animation.parted_s is not None:
        men = _RETREATING_FRACTION * ship.fit_count
    return min(round(men / MEN_PER_FIGURE), MAX_BOARDERS)
