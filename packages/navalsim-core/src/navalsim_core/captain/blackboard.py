"""Each captain's persistent memory, and the planner's shared scratch data.

Positions are in the wind frame: y points upwind, and headings are clockwise from it, 0 to 360. A course is
not wrapped, so it encodes the turn direction; a course below 0 or above 360 means a tack.
"""

from typing import Annotated, NamedTuple

import numpy as np

from navalsim_core.captain.stats import CaptainStats
from navalsim_core.sim.buffers import MAX_COMMANDS_PER_STEP, get_next_row
from navalsim_core.sim.enums import FULL_SAIL, FURLED, TOPSAILS
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.runtime.structs import Array, Struct
from navalsim_core.sim.state import PackedCommand, Ship

TRACK_POINTS = 24
"""Points per predicted track, evenly spaced in time. The first is one interval from now."""

MAX_NEIGHBOURS = 5
"""Maximum number of ships, besides the target, whose tracks a captain predicts."""

HEADING_SAMPLES = 60
RANGE_BINS, ASPECT_BINS = 16, 17
DIRECTION_COUNT = 12

BARE, EASY_SAIL, ALL_SAIL, BACKED = FURLED, TOPSAILS, FULL_SAIL, FULL_SAIL + 1
"""Canvas settings in a plan: the three sail levels, and topsails aback."""


class WindForceSample(Struct):
    """Wind accelerations at one heading, under full sail, for a ship turning to starboard."""

    ahead: float
    across: float
    backed_ahead: float
    backed_across: float
    yaw: float  # rad/s², from yards split against each other in stays


class MotionModel(Struct):
    """Parameters of the captain's simplified model of one ship's motion."""

    force_table: Annotated[Array[WindForceSample], HEADING_SAMPLES + 1]
    wind_ms: float  # wind speed at which the model was fitted
    length_m: float
    best_ms: float
    handling_s: float  # the handling time: ship length / best speed
    closest_deg: float  # minimum angle to the wind that the captain steers
    drive: float
    topsail_canvas: float
    max_canvas: float  # canvas fraction that is safe in that wind
    drag_per_m: float
    creep_ms: float
    keel_grip: float  # this and the next four come from stats, scaled by the ship's length
    broadside_drag: float
    yaw_damping: float
    yaw_rest_damping: float
    rudder_gain: float
    yaw_spin_damping: float
    min_yaw: float
    sail_rate: float  # canvas fraction set or taken in per second
    brace_rate: float  # likewise, for laying the yards aback


class DamageTable(Struct):
    """Expected casualties from one broadside, as a fraction of the target's crew, by range and aspect."""

    cells: Annotated[Array[float], RANGE_BINS * ASPECT_BINS]
    reference_damage: float
    max_range_m: float
    arc_slope: float
    reload_s: float


class Leg(Struct):
    course_deg: float
    canvas: int
    until_s: float  # end time, relative to `Blackboard.plan_step`


class Plan(Struct):
    """Two legs, either of which may have expired, followed by the default `compute_engage_course`."""

    first: Leg
    second: Leg


class Blackboard(Struct):
    """One captain's persistent state. It is not part of the digest."""

    stats: CaptainStats
    rng_state: np.uint64
    outbox: Annotated[Array[PackedCommand], MAX_COMMANDS_PER_STEP]
    outbox_count: int

    user_controlled: bool  # a user's captain controls the ship and fills the outbox
    initialized: bool
    handover_step: int  # the ship's `handover_step` at the last reset
    next_update_step: int
    replan_step: int
    plan_mode: int  # `COMBAT_MODE`, `FORMATION_MODE` or `CHASE_MODE`
    signal: int  # the signal in force when the plan was made

    model: MotionModel
    firepower: DamageTable
    target: int
    target_step: int  # step at which `target` was selected
    enemy_model: MotionModel
    enemy_firepower: DamageTable
    enemy_turn_sign: int  # -1 to port, 0 standing on, 1 to starboard
    enemy_turn_step: int  # step at which `enemy_turn_sign` last changed

    progress_step: int  # step of the last significant damage either way, or gain on a distant enemy
    hull_hits: int  # this and the next two are the values at `progress_step`
    casualties: int
    range_m: float

    plan: Plan
    plan_step: int  # step at which `plan` was made
    interval_s: float  # time between track points
    # expected damage per track point: port, then starboard
    shot_values: Annotated[Array[float], 2 * TRACK_POINTS]
    heading_deg: float  # at the last update
    tacking: bool
    tack_deg: float  # the course that ends the tack
    tack_step: int  # step at which the tack began
    next_tack_step: int  # end of the cooldown after a failed tack
    line_action_step: int  # step at which the admiral's line came into close action, or 0
    hove_to: bool
    fleeing: bool  # set for the pursued side of a chase
    pursuing: bool  # whether the target is running from it
    yaw_battery: int  # the battery that a pursuer yaws to fire
    yaw_end_step: int  # step at which that yaw ends, or ended
    boarding_timer_step: int  # timeout of the current boarding run, or end of the cooldown after one


class TrackPoint(Struct):
    """One point of a predicted track."""

    x_m: float
    y_m: float
    bow_x: float
    bow_y: float
    speed_ms: float
    canvas: float  # fraction of full sail that is set


class NeighbourTrack(Struct):
    """A nearby ship and its extrapolated track."""

    ship: int
    hostile: bool
    active: bool
    range_m: float
    length_m: float
    start: TrackPoint
    track: Annotated[Array[TrackPoint], TRACK_POINTS]


class PlannerScratch(Struct):
    """Scratch data shared by all captains. Each overwrites it during its update."""

    probe_ship: Annotated[Array[Ship], 1]  # a copy on which forces are sampled
    interval_s: float
    own: Annotated[Array[TrackPoint], TRACK_POINTS]
    enemy: Annotated[Array[TrackPoint], TRACK_POINTS]
    neighbour_count: int
    neighbours: Annotated[Array[NeighbourTrack], MAX_NEIGHBOURS]  # nearest first
    candidate: Plan
    own_shots: Annotated[Array[float], 2 * TRACK_POINTS]  # laid out as `Blackboard.shot_values`
    enemy_shots: Annotated[Array[float], 2 * TRACK_POINTS]
    values: Annotated[Array[float], TRACK_POINTS + 1]
    closing_s_per_m: Annotated[Array[float], DIRECTION_COUNT]  # on a goal, by direction


class CaptainArrays(NamedTuple):
    blackboards: Array[Blackboard]  # one per ship
    scratches: Array[PlannerScratch]  # length 1


@jit
def queue_command(memory: Blackboard, kind: int, part_index: int, value: float) -> None:
    """Append a command to `memory.outbox`. Like a player's command, it applies at the next step."""
    command = get_next_row(memory.outbox, memory.outbox_count)
    command.kind, command.part_index, command.value = kind, part_index, value
    memory.outbox_count += 1


@jit
def set_leg(leg: Leg, course_deg: float, canvas: int, until_s: float) -> None:
    leg.course_deg, leg.canvas, leg.until_s = course_deg, canvas, until_s
