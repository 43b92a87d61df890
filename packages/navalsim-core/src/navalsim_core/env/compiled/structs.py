"""Struct layouts of observations and reward inputs. docs/programming.md describes each observation field.

Trained policies depend on field order and scale, so neither may change. Append new fields at the end; only a
`SpaceLayout` with a large enough `width` exposes them.
"""

from typing import Annotated

from navalsim_core.sim.runtime.structs import Array, Struct
from navalsim_core.sim.stats.rigging import MAX_MASTS

NEIGHBOUR_SLOTS = 3


class BatteryObservation(Struct):
    manned: float
    firing: float
    crew: float
    load: float
    loaded: float
    bearing: float
    fouled: float


class ShipObservation(Struct):
    present: float
    range: float
    bearing_sin: float
    bearing_cos: float
    heading_sin: float
    heading_cos: float
    aspect_sin: float
    aspect_cos: float
    speed: float
    canvas: float
    guns: float
    loaded: float
    morale: float


class MastObservation(Struct):
    lower: float
    topmast: float
    wreck: float


class ShotObservation(Struct):
    chain_ordered: float
    double_ordered: float
    chain: float
    double: float
    masked: float


class ConditionObservation(Struct):
    mast: Annotated[Array[MastObservation], MAX_MASTS]
    canvas_standing: float
    port: ShotObservation
    starboard: ShotObservation
    board: float
    grappled: float
    gain: float
    grapnels: float
    men: float


class WeatherObservation(Struct):
    wind: float
    gust: float
    sea: float
    heel: float
    overpressed: float
    staysails_ordered: float
    staysails: float
    port_shut: float
    starboard_shut: float


class ExtendedObservation(Struct):
    own: ConditionObservation
    enemy: Annotated[Array[ConditionObservation], NEIGHBOUR_SLOTS]
    weather: WeatherObservation


class Observation(Struct):
    speed: float
    leeway: float
    turn: float
    wind_sin: float
    wind_cos: float
    no_go: float
    helm: float
    rudder: float
    sail: float
    canvas: float
    auto_trim: float
    fore_angle: float
    main_angle: float
    fore_pressure: float
    main_pressure: float
    sail_crew: float
    drive: float
    guns: float
    casualties: float
    morale: float
    flagship: float
    signal: float
    port: BatteryObservation
    starboard: BatteryObservation
    enemy: Annotated[Array[ShipObservation], NEIGHBOUR_SLOTS]
    other: Annotated[Array[ShipObservation], NEIGHBOUR_SLOTS]
    extended: ExtendedObservation


class RewardInputs(Struct):
    """The struct form of `navalsim_core.env.Standing`, which documents the fields."""

    time_s: float
    struck: bool
    won: bool
    morale: float
    casualties: int
    shots: int
    hull_hits: int
    rig_hits: int
    side_strength: float
    enemy_strength: float
    range_m: float
