"""`Standing`, its buffer, and the built-in reward functions, whose values are fixed in version 1."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from attrs import astuple, fields, frozen
from numpy.typing import ArrayLike, NDArray

from navalsim_core.env.compiled.observation import write_observations
from navalsim_core.env.compiled.structs import Observation, RewardInputs
from navalsim_core.sim.runtime.structs import StructArray, get_dtype
from navalsim_core.snapshot.columns import Floats, Ints

Observations = NDArray[np.float32]
BoolArray = NDArray[np.bool_]


@frozen(eq=False, slots=False)
class Standing:
    """The input to a reward function: read-only NumPy columns with one row per agent."""

    observation: Observations
    time_s: Floats
    struck: BoolArray
    won: BoolArray
    """True if the ship has not struck, and either all enemies have or one is within `arrive_m`."""
    morale: Floats
    casualties: Ints
    shots: Ints
    hull_hits: Ints
    """Hits scored by the ship's own guns, as are `rig_hits`."""
    rig_hits: Ints
    side_strength: Floats
    """The mean of (1 + morale) / 2 over the ships of its side, counting a struck ship as 0."""
    enemy_strength: Floats
    """`side_strength` for the enemy side."""
    range_m: Floats
    """The distance to the nearest enemy that has not struck, or 0 if there is none."""


Reward = Callable[[Standing, Standing], ArrayLike]

_OBSERVATION_DTYPE, _INPUTS_DTYPE = get_dtype(Observation), get_dtype(RewardInputs)
_COLUMN_NAMES = tuple(field.name for field in fields(Standing))[1:]
# A struct stores a bool in eight bytes, of which NumPy's bool is the first.
_VIEW_FIELDS: Any = {
    name: (bool if name in ("struck", "won") else dtype, offset)
    for name, (dtype, offset, *_) in (_INPUTS_DTYPE.fields or {}).items()
}
_VIEW_DTYPE = np.dtype(_VIEW_FIELDS)
_CLIP_MIN, _CLIP_MAX = np.array(-1, np.float32), np.array(1, np.float32)


class ObservationBuffer:
    """Output arrays for `write_observations`, by battle and agent. Agents get the first `width` elements."""

    def __init__(self, battle_count: int, agent_count: int, width: int) -> None:
        self._width, self.extended = width, width > LAUNCH_WIDTH
        self._values = np.zeros((battle_count * agent_count, len(OBSERVATION_NAMES)))
        self._bytes = bytearray(battle_count * agent_count * _INPUTS_DTYPE.itemsize)
        self.observations: StructArray = np.ndarray(
            (battle_count, agent_count), _OBSERVATION_DTYPE, self._values
        )
        self.reward_inputs: StructArray = np.ndarray((battle_count, agent_count), _INPUTS_DTYPE, self._bytes)

    def clear(self) -> None:
        self._values.fill(0)

    def to_standing(self) -> Standing:
        """Copy the buffer to a read-only `Standing`, clipping observations to [-1, 1]."""
        observations = self._values[:, : self._width].astype(np.float32)
        np.minimum(np.maximum(observations, _CLIP_MIN, out=observations), _CLIP_MAX, out=observations)
        observations.setflags(write=False)
        inputs = np.frombuffer(bytes(self._bytes), _VIEW_DTYPE)
        return Standing(observations, *map(inputs.__getitem__, _COLUMN_NAMES))


def compute_standing(
    world: StructArray,
    ships: StructArray,
    guns: StructArray,
    agents: Sequence[int],
    width: int,
    arrive_m: float = 0.0,
) -> Standing:
    """Return the `Standing` of the ship indices `agents` in one battle."""
    buffer, indices = ObservationBuffer(1, len(agents), width), np.array(agents, np.int64)
    outputs = buffer.observations, buffer.reward_inputs
    write_observations(world, ships[None], guns[None], indices, buffer.extended, arrive_m, *outputs)
    return buffer.to_standing()


def concatenate_standings(standings: Sequence[Standing], order: Ints | slice = slice(None)) -> Standing:
    """Concatenate the rows of `standings`, then reorder them by `order`."""
    if len(standings) == 1:
        return standings[0]
    columns = [np.concatenate(parts)[order] for parts in zip(*map(astuple, standings), strict=True)]
    for column in columns:
        column.setflags(write=False)
    return Standing(*columns)


def _flatten_field_names(dtype: np.dtype[Any], prefix: str = "") -> Iterator[str]:
    for name in dtype.names or ():
        field = dtype[name]
        for label in [f"{name}{slot}" for slot in range(field.shape[0])] if field.shape else [name]:
            path = prefix + label
            yield from _flatten_field_names(field.base, f"{path}.") if field.base.names else [path]


OBSERVATION_NAMES = tuple(_flatten_field_names(_OBSERVATION_DTYPE))
LAUNCH_WIDTH = sum(not name.startswith("extended.") for name in OBSERVATION_NAMES)


_CLOSING_REWARD_PER_M = 1e-4  # a tuning guess: draws an agent into range, for a tenth of a win's reward
_PAR_ARRIVAL_S = 300


def fighting_reward(before: Standing, after: Standing) -> Floats:
    """The default: the change in (1 − `enemy_strength`) × (1 + `side_strength`) / 2 − 0.1 × range in km.

    Own losses only scale down the reward for damage dealt, so losing a fight scores more than fleeing, and
    winning without losses scores most.
    """
    return _compute_potential(after) - _compute_potential(before)


def _compute_potential(standing: Standing) -> Floats:
    damage = 1.0 - standing.enemy_strength
    return 0.5 * (damage + damage * standing.side_strength) - _CLOSING_REWARD_PER_M * standing.range_m


def compute_arrival_reward(before: Standing, after: Standing) -> Floats:
    """Return 1 per kilometre closed on the mark, plus 300 / `time_s` on arrival."""
    arrival = np.divide(_PAR_ARRIVAL_S, after.time_s, out=np.zeros(len(after.won)), where=after.won)
    return (before.range_m - after.range_m) / 1000 + arrival
