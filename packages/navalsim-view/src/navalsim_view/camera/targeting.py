"""Selects the camera's target: a lashed enemy, the player's choice, one under the guns, or the nearest."""

import math

from navalsim_core import Battery, Ship, Snapshot

# Enemies are ranked by distance times these factors. All are tuning guesses.
_IN_ARC_FACTOR = 0.1
"""Distance factor for an enemy that ready guns bear on."""
_READINESS_BY_ORDER = {"stand-down": 0.0, "load": 0.7, "fire-at-will": 1.0}
"""The readiness of a fully loaded battery, by gun order."""
_ARC_INNER_DEG, _ARC_OUTER_DEG = 25.0, 55.0
"""Angles off the beam between which `_IN_ARC_FACTOR` fades in, so the camera turns before guns fire."""
_HYSTERESIS = 0.72
"""Distance factor for the previous target, which prevents alternating between two enemies."""
_JUST_FIRED_S = 4.0
"""A battery counts as ready for this long after firing, so the player sees the fall of shot."""
_STRIKE_HOLD_S = 6.0
"""A target is kept for this long after it strikes, so the player sees its colours lowered."""
_STRUCK_RANGE_M = 350.0
"""With no enemies left, the previous target is kept while it is within this range."""


def select_target(snapshot: Snapshot, ship_index: int, previous: int | None = None) -> int | None:
    """Return the index of the target of `ship_index`, or None. `previous` is the last call's result."""
    ships, own = snapshot.ships, snapshot.ships[ship_index]
    if own.grappled_to is not None:
        return own.grappled_to
    if (chosen_index := get_chosen_target(snapshot, own)) is not None:
        return chosen_index
    struck_at_s = None if previous is None else ships[previous].struck_at_s
    if struck_at_s is not None and snapshot.time_s - struck_at_s < _STRIKE_HOLD_S:
        return previous
    enemies = [other for other in ships if other.active and other.is_enemy_of(own)]
    if not enemies:
        is_near = previous is not None and snapshot.ranges_m(ship_index)[previous] < _STRUCK_RANGE_M
        return previous if is_near else None
    if len(enemies) == 1:
        return enemies[0].index

    guns = snapshot.guns
    just_fired = (guns.fired_at_s > snapshot.time_s - _JUST_FIRED_S) & (guns.ship == ship_index)
    readiness = [_get_readiness(battery) for battery in own.batteries]
    for battery_index in guns.battery[just_fired].tolist():
        readiness[battery_index] = 1.0

    def get_weighted_range_m(enemy: Ship) -> float:
        bearing_deg = get_relative_bearing_deg(own, enemy)
        abeam = (_ARC_OUTER_DEG - abs(abs(bearing_deg) - 90)) / (_ARC_OUTER_DEG - _ARC_INNER_DEG)
        factor = _IN_ARC_FACTOR ** (min(max(abeam, 0), 1) * readiness[bearing_deg > 0])
        factor *= _HYSTERESIS if enemy.index == previous else 1
        return float(factor * math.hypot(enemy.x_m - own.x_m, enemy.y_m - own.y_m))

    return min(enemies, key=get_weighted_range_m).index


def get_chosen_target(snapshot: Snapshot, own: Ship) -> int | None:
    """Return the index of the active enemy that the player of `own` has chosen, or None."""
    if own.commander != "player" or own.target is None:
        return None
    target = snapshot.ships[own.target]
    return own.target if target.active and target.is_enemy_of(own) else None


def get_next_target(snapshot: Snapshot, own: Ship, current: int | None) -> int | None:
    """Return the next farthest active enemy after `current`, or the nearest. None follows the farthest."""
    by_range = (snapshot.ships[index] for index in snapshot.ranges_m(own.index).argsort().tolist())
    choices = [*(other.index for other in by_range if other.active and other.is_enemy_of(own)), None]
    return choices[(choices.index(current) + 1) % len(choices) if current in choices else 0]


def get_relative_bearing_deg(own: Ship, other: Ship) -> float:
    """Return the bearing of `other` from the bow of `own`, positive to starboard."""
    bearing_deg = math.degrees(math.atan2(other.x_m - own.x_m, other.y_m - own.y_m))
    return math.remainder(bearing_deg - own.heading_deg, 360)


def _get_readiness(battery: Battery) -> float:
    return _READINESS_BY_ORDER[battery.order] * battery.load**3
