"""Sailing stats. L is the ship's length, V its best speed in the current wind, and F the drive at V."""

from typing import Annotated

from navalsim_core.sim.runtime.structs import Array, Struct, Unhashed
from navalsim_core.sim.stats.declaration import stat

POLAR_POINTS = 64
POLAR_WINDS, WIND_POINTS = 14, 6


class HandlingStats(Struct):
    best_speed_ms: float = stat(
        1, 30, "Maximum polar speed, in the polar's reference wind.", name="best_speed_kn"
    )
    no_go_deg: float = stat(25, 85, "Minimum sailing angle to the true wind.")
    fade_deg: float = stat(1, 45, "Angle inside the no-go limit at which drive reaches 0.")
    drive: float = stat(0, 4, "Drive multiplier. Rig hits lower it.")
    topsails_share: float = stat(0.05, 1, "Canvas and drive under topsails, relative to full sail.")
    hull_resistance: float = stat(1, 100, "Drag coefficient in kg/m³, per length × beam × speed².")
    creep_resistance: float = stat(0, 2, "Linear drag, as a fraction of the quadratic drag at V.")
    astern_resistance: float = stat(1, 20, "Drag multiplier when moving astern.")
    windage: float = stat(0, 0.3, "Wind force on hull and spars from ahead or astern, in F.")
    beam_windage: float = stat(0, 1, "Wind force on hull and spars from abeam, in F.")

    fore_share: float = stat(0.05, 0.95, "Fraction of the canvas in the fore group.")
    fore_arm: float = stat(0.01, 0.6, "The fore group's lever arm, in L. The main group balances it.")
    fore_limit_deg: float = stat(10, 89, "Maximum angle of the fore yards or the jib.")
    main_limit_deg: float = stat(10, 89, "Maximum angle of the after yards or the boom.")
    brace_deg_s: float = stat(0.5, 90, "Bracing rate with a full sail crew.")
    by_the_lee_deg: float = stat(0, 45, "Wind angle past the stern at which auto-trim gybes a boom.")
    trim_floor: float = stat(0.001, 0.5, "Minimum reference thrust for trim efficiency.")
    aback_thrust: float = stat(0, 3, "Astern force of canvas flat aback, in F.")
    side_force: float = stat(0, 10, "Lateral force of fully pressed canvas, in F.")
    keel_grip: float = stat(0.1, 20, "Lateral drag rate proportional to headway, in speed / L.")
    broadside_drag: float = stat(0.1, 50, "Lateral drag rate proportional to drift, in speed / L.")

    rudder_limit_deg: float = stat(5, 60, "Maximum rudder angle.")
    rudder_deg_s: float = stat(1, 180, "Turning rate of the rudder.")
    turn_radius: float = stat(0.3, 10, "Turning radius from the rudder alone, in ship lengths.")
    rudder_astern: float = stat(0, 1, "Rudder force multiplier when moving astern.")
    gyration: float = stat(0.1, 2, "Radius of gyration in yaw, including added mass, in L.")
    yaw_damping: float = stat(0.1, 10, "Yaw damping proportional to speed, in speed / L.")
    yaw_rest_damping: float = stat(0.01, 5, "Yaw damping at rest, in V / L.")
    yaw_spin_damping: float = stat(0, 20, "Yaw damping proportional to turn rate.")
    fall_off: float = stat(0, 1, "Yaw moment that turns a slow ship off the wind, in F·L.")
    fall_off_rise_deg: float = stat(0.5, 45, "Wind angle at which `fall_off` peaks, at rest.")
    fall_off_hold_deg: float = stat(0, 2000, "Increase in `fall_off_rise_deg` per V of headway.")
    fall_off_reach_deg: float = stat(0.5, 45, "Angle outside the no-go limit at which `fall_off` ends.")
    fall_off_speed: float = stat(0.01, 1, "Headway at which `fall_off` ends, in V.")
    fall_off_pinched: float = stat(0, 1, "Minimum fraction of `fall_off` inside the no-go zone.")
    irons_ms: float = stat(0, 5, "Headway below which a ship in the no-go zone is in irons.", name="irons_kn")

    overhang: float = stat(0, 1, "Collision shape's extent past stem and stern, in beams.")
    sheer_deg: float = stat(0, 45, "Deflection of a stem that hits another hull squarely.")

    drag_per_m: Unhashed[float]  # `hull_resistance` for this hull
    top_speed_ms: Unhashed[float]  # V
    full_drive: Unhashed[float]  # F, as an acceleration
    integration_s: Unhashed[float]  # velocity integration interval per step
    sheeted: Unhashed[Annotated[Array[bool], 2]]  # whether each group is fore-and-aft, and not square
    fore_and_aft: bool  # whether both are; unused, but part of saved digests
    polar_points: int
    # fractions of V, evenly from the no-go limit to 180°
    polar: Annotated[Array[float], POLAR_POINTS]
    # Speed ratios by wind speed, at `WIND_POINTS` angles over the same span. Unused if `polar_winds` is 0.
    polar_winds: Unhashed[int]
    winds_ms: Unhashed[Annotated[Array[float], POLAR_WINDS]]
    wind_table: Unhashed[Annotated[Array[float], POLAR_WINDS * WIND_POINTS]]
    wind_ratios: Unhashed[Annotated[Array[float], WIND_POINTS]]  # interpolated for the current wind
