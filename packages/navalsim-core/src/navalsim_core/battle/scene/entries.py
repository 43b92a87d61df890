"""The entries of a scene: timed commands, reseeds, camera keys, playback stretches and checkpoints (pins)."""

import re
from collections.abc import Iterable

from attrs import field, frozen

from navalsim_core.battle.commands import MAX_SHIP_INDEX, Command
from navalsim_core.battle.setup.conditions import MAX_SEED
from navalsim_core.battle.setup.setup import MAX_COORDINATE_M
from navalsim_core.errors import NavalsimError, quote_value
from navalsim_core.validation import (
    create_bool_field,
    create_choice_field,
    create_float_field,
    create_int_field,
    parse_float,
    parse_ship_index,
)

MAX_DURATION_S = 24 * 3600
CAMERA_TRANSITIONS = ("ease", "steady", "cut")


def validate_time(value: float) -> float:
    return parse_float(value, "a time in seconds", 0, MAX_DURATION_S)


def _validate_command(value: Command) -> Command:
    if not isinstance(value, Command):
        raise NavalsimError(f"command must be one such as Helm(1), not {quote_value(value)}")
    return value


def _parse_ship_index(value: object) -> int:
    return parse_ship_index(value, MAX_SHIP_INDEX + 1)


@frozen
class TimedCommand:
    """A `command` for the ship at index `ship`, applied at time `at_s`."""

    at_s: float = field(converter=validate_time)
    ship: int = field(converter=_parse_ship_index)
    command: Command = field(converter=_validate_command)


@frozen
class Reseed:
    """New random streams from time `at_s`, as `Battle.fork(seed=...)` logs them."""

    at_s: float = field(converter=validate_time)
    seed: int = create_int_field(0, MAX_SEED)


@frozen(kw_only=True)
class CameraKey:
    """A camera keyframe at time `at_s`, in one of three modes.

    `follow` tracks a ship from `bearing_deg`, clockwise from its bow. `chase` uses the game's chase camera.
    Otherwise the camera is fixed at `x_m`, `y_m`, and points at the ship `look_at`.
    """

    at_s: float = field(converter=validate_time)
    arrive: str = create_choice_field(CAMERA_TRANSITIONS, "way to arrive", default="ease")
    """The transition from the previous key: `ease`, `steady` or `cut`."""
    follow: int | None = create_int_field(0, MAX_SHIP_INDEX, default=None)
    chase: int | None = create_int_field(0, MAX_SHIP_INDEX, default=None)
    look_at: int | None = create_int_field(0, MAX_SHIP_INDEX, default=None)
    bearing_deg: float | None = create_float_field(-360, 360, default=None)
    distance_m: float | None = create_float_field(1, 20_000, default=None)
    x_m: float | None = create_float_field(-MAX_COORDINATE_M, MAX_COORDINATE_M, default=None)
    y_m: float | None = create_float_field(-MAX_COORDINATE_M, MAX_COORDINATE_M, default=None)
    height_m: float | None = create_float_field(0, 5000, default=None)
    aim_height_m: float | None = create_float_field(0, 200, default=None)
    """The height of the point on the ship that is centred in the frame."""
    fov_deg: float | None = create_float_field(2, 120, default=None)
    hud: bool = create_bool_field(default=False)
    """True to show the game's HUD from this key to the next."""

    def __attrs_post_init__(self) -> None:
        if self.chase is not None:
            self._reject_fields(
                "chase", "follow look_at bearing_deg distance_m x_m y_m height_m aim_height_m fov_deg"
            )
        elif self.follow is not None:
            self._reject_fields("follow", "x_m y_m")
        elif None in (self.look_at, self.x_m, self.y_m):
            raise NavalsimError("give it a ship to follow or to chase, or else look_at with x_m and y_m")
        else:
            self._reject_fields("x_m and y_m", "bearing_deg distance_m")

    def _reject_fields(self, mode: str, names: str) -> None:
        for name in names.split():
            if getattr(self, name) is not None:
                raise NavalsimError(f"{name} does not go with {mode}; remove it")


@frozen
class Stretch:
    """The interval `from_s` to `to_s`, which a video omits (`skip`) or plays at `speed` times real time."""

    from_s: float = field(converter=validate_time)
    to_s: float = field(converter=validate_time)
    speed: float | None = create_float_field(0.05, 100, default=None)
    skip: bool = create_bool_field(default=False)

    def __attrs_post_init__(self) -> None:
        if self.to_s <= self.from_s:
            raise NavalsimError("to_s must be later than from_s")
        if self.skip == (self.speed is not None):
            raise NavalsimError("give it either a speed or skip = true")


def _validate_digest(value: str) -> str:
    if not isinstance(value, str) or not re.fullmatch("[0-9a-f]{64}", value.lower()):
        raise NavalsimError(f"digest must be 64 hex digits, not {quote_value(value)}; pin the scene again")
    return value.lower()


def _validate_poses(rows: Iterable[Iterable[float]]) -> tuple[tuple[float, ...], ...]:
    poses = tuple(map(tuple, rows))
    if any(len(pose) != 3 for pose in poses):
        raise NavalsimError("each of places must be [x_m, y_m, heading_deg]; pin the scene again")
    return poses


@frozen
class Pin:
    """A checkpoint: the battle's digest and ship positions at `at_s`, before any command at that time."""

    at_s: float = field(converter=validate_time)
    digest: str = field(converter=_validate_digest)
    places: tuple[tuple[float, ...], ...] = field(converter=_validate_poses)
    """Each ship's `x_m`, `y_m` and `heading_deg`, rounded to two decimals."""
    places_only: bool = create_bool_field(default=False, kw_only=True)
    """True for a format 1 checkpoint, whose digest only release 0.1 can compute."""
