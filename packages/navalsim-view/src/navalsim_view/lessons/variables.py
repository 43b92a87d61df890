"""The variables that conditions can use: snapshot fields of the player's ship, and derived values."""

import math
from collections.abc import Callable
from operator import attrgetter
from typing import Any, NamedTuple, get_type_hints

import attrs

from navalsim_core import (
    EXTENDED_SIGNALS,
    GUN_ORDERS,
    SAIL_LEVELS,
    SHOTS,
    Features,
    Ship,
    Snapshot,
    Wind,
    units,
)
from navalsim_view.camera.targeting import get_relative_bearing_deg
from navalsim_view.lessons.rake_prediction import predict_rake_s

type ValueType = type | tuple[str, ...]
"""`float`, `bool`, or a tuple of the allowed strings."""


class Waypoint(NamedTuple):
    """A position that the player must steer to."""

    x_m: float
    y_m: float
    bearing_deg: float
    """Bearing from the ship's position when the waypoint was created."""


class ConditionContext(NamedTuple):
    snapshot: Snapshot
    own_ship: Ship
    target: Ship | None
    waypoint: Waypoint | None

    @classmethod
    def from_snapshot(
        cls, snapshot: Snapshot, ship_index: int, target_index: int | None, waypoint: Waypoint | None = None
    ) -> ConditionContext:
        target = None if target_index is None else snapshot.ships[target_index]
        return cls(snapshot, snapshot.ships[ship_index], target, waypoint)


class ConditionVariable(NamedTuple):
    getter: Callable[[ConditionContext], Any]
    """Returns None if the value is unavailable. Every comparison with it is then false."""
    value_type: ValueType


_BATTERY_STATUSES = (
    *("stood-down", "clearing", "loading", "not-bearing", "out-of-range", "fouled", "ready"),
    *("poor-shot", "masked"),
)
_BOOLEAN_PROPERTIES = ("active", "dismasted", "port.awaiting_better_shot", "starboard.awaiting_better_shot")
_CHOICES_BY_FIELD = {"sail": SAIL_LEVELS, "order": GUN_ORDERS, "status": _BATTERY_STATUSES, "shot": SHOTS}


def _collect_field_types(cls: type, prefix: str = "") -> dict[str, ValueType]:
    """Map the dotted name of each numeric, boolean or enumerated field of `cls` to its value type."""
    field_types: dict[str, ValueType] = {}
    for name, hint in get_type_hints(cls).items():
        if attrs.has(hint) and name != "particulars":
            field_types |= _collect_field_types(hint, f"{prefix}{name}.")
        elif hint in (int, float, bool):
            field_types[prefix + name] = bool if hint is bool else float
        elif name in _CHOICES_BY_FIELD and prefix + name != "status":
            field_types[prefix + name] = _CHOICES_BY_FIELD[name]
    return field_types


def _create_target_variable(
    getter: Callable[[Ship, Ship], Any], value_type: ValueType = float
) -> ConditionVariable:
    return ConditionVariable(
        lambda context: context.target and getter(context.own_ship, context.target), value_type
    )


def _create_waypoint_variable(getter: Callable[[Ship, Waypoint], float]) -> ConditionVariable:
    return ConditionVariable(
        lambda context: context.waypoint and getter(context.own_ship, context.waypoint), float
    )


def _create_own_field_variable(getter: Callable[[Ship], Any], value_type: ValueType) -> ConditionVariable:
    return ConditionVariable(lambda context: getter(context.own_ship), value_type)


def _create_target_field_variable(getter: Callable[[Ship], Any], value_type: ValueType) -> ConditionVariable:
    return _create_target_variable(lambda _, target: getter(target), value_type)


def _compute_keel_angle_deg(own_ship: Ship, other_ship: Ship) -> float:
    return 90 - abs(abs(get_relative_bearing_deg(own_ship, other_ship)) - 90)


def _compute_waypoint_bearing_deg(own_ship: Ship, waypoint: Waypoint) -> float:
    bearing_deg = math.degrees(math.atan2(waypoint.x_m - own_ship.x_m, waypoint.y_m - own_ship.y_m))
    return math.remainder(bearing_deg - own_ship.heading_deg, 360)


def _compute_remaining_yd(own_ship: Ship, waypoint: Waypoint) -> float:
    bearing_rad = math.radians(waypoint.bearing_deg)
    return (
        (waypoint.x_m - own_ship.x_m) * math.sin(bearing_rad)
        + (waypoint.y_m - own_ship.y_m) * math.cos(bearing_rad)
    ) / units.YARD_M


def _compute_formation_error_yd(context: ConditionContext) -> float | None:
    snapshot = context.snapshot
    slots = [
        (snapshot.ships[ship_index], snapshot.place_m(ship_index))
        for ship_index in snapshot.squadron(context.own_ship.side).ships
    ]
    errors_m = [math.dist((ship.x_m, ship.y_m), slot) for ship, slot in slots if slot]
    return max(errors_m) / units.YARD_M if errors_m and len(errors_m) == len(slots) else None


def _count_unanswered_ships(context: ConditionContext) -> int:
    squadron = context.snapshot.squadron(context.own_ship.side)
    return len(squadron.ships) - len(squadron.answered)


def _count_rakes(context: ConditionContext) -> int:
    ship_index = context.own_ship.index
    return sum(
        broadside.raked and broadside.ship == ship_index
        for broadside in context.snapshot.broadsides(ship_index)
    )


def _compute_boarding_odds(context: ConditionContext) -> float | None:
    ship = context.own_ship
    if ship.grappled_to is None:
        return None
    return context.snapshot.compute_boarding_odds(ship.index, ship.grappled_to)


def _get_target_separation(context: ConditionContext) -> tuple[float, float] | None:
    return context.snapshot.apart(context.own_ship.index, context.target.index) if context.target else None


_SHIP_VARIABLES: dict[str, tuple[Callable[[Ship], Any], ValueType]] = {
    **{name: (attrgetter(name), value_type) for name, value_type in _collect_field_types(Ship).items()},
    **{name: (attrgetter(name), bool) for name in _BOOLEAN_PROPERTIES},
    "strained": (lambda ship: any(spar.strained for spar in ship.spars), bool),
    "wreck": (lambda ship: max((spar.wreck for spar in ship.spars), default=0), float),
    "grappled": (lambda ship: ship.grappled_to is not None, bool),
    "prize": (lambda ship: ship.prize_of is not None, bool),
}

VARIABLES: dict[str, ConditionVariable] = {
    **{name: _create_own_field_variable(*spec) for name, spec in _SHIP_VARIABLES.items()},
    **{f"target.{name}": _create_target_field_variable(*spec) for name, spec in _SHIP_VARIABLES.items()},
    **{
        name: ConditionVariable(attrgetter(f"snapshot.{name}"), value_type)
        for cls, prefix in ((Wind, "wind."), (Features, "features."))
        for name, value_type in _collect_field_types(cls, prefix).items()
    },
    "extended": ConditionVariable(lambda context: context.snapshot.ruleset == "extended", bool),
    "target.gap_yd": ConditionVariable(
        lambda context: (apart := _get_target_separation(context)) and apart[0] / units.YARD_M, float
    ),
    "target.speeds_differ_kn": ConditionVariable(
        lambda context: (apart := _get_target_separation(context)) and apart[1], float
    ),
    "boarding_odds": ConditionVariable(_compute_boarding_odds, float),
    "off_wind_deg": ConditionVariable(lambda context: abs(context.own_ship.wind_angle_deg), float),
    "rakes": ConditionVariable(_count_rakes, float),
    "balls_in_flight": ConditionVariable(lambda context: len(context.snapshot.balls), float),
    "target.range_yd": _create_target_variable(
        lambda own_ship, target: (
            math.hypot(target.x_m - own_ship.x_m, target.y_m - own_ship.y_m) / units.YARD_M
        )
    ),
    "target.bearing_deg": _create_target_variable(get_relative_bearing_deg),
    "target.off_our_keel_deg": _create_target_variable(_compute_keel_angle_deg),
    "target.off_its_keel_deg": _create_target_variable(
        lambda own_ship, target: _compute_keel_angle_deg(target, own_ship)
    ),
    "target.facing_load": _create_target_variable(
        lambda own_ship, target: target.batteries[get_relative_bearing_deg(target, own_ship) > 0].load
    ),
    "target.rake_in_s": _create_target_variable(predict_rake_s),
    "mark.bearing_deg": _create_waypoint_variable(_compute_waypoint_bearing_deg),
    "mark.to_go_yd": _create_waypoint_variable(_compute_remaining_yd),
    "squadron.signal": ConditionVariable(
        lambda context: context.snapshot.squadron(context.own_ship.side).signal, EXTENDED_SIGNALS
    ),
    "squadron.unanswered": ConditionVariable(_count_unanswered_ships, float),
    "squadron.out_of_place_yd": ConditionVariable(_compute_formation_error_yd, float),
}
