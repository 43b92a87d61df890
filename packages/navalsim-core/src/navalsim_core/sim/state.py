"""Mutable battle state. Lengths are in metres, speeds in m/s and angles in degrees.

World axes are x east, y north and z up; headings are clockwise from north. Ship axes are `along` (forward of
amidships) and `across` (to starboard).

The digest hashes every field that is not marked `Unhashed`, and skips a field that is zero in every row.
Keep a new field at zero while its feature is off, so that saved digests do not change. For the same
reason, a renamed field keeps its original name as its `DigestKey`.
"""

from typing import Annotated, NamedTuple

import numpy as np

from navalsim_core.sim.runtime.structs import Array, DigestKey, Struct, Unhashed
from navalsim_core.sim.stats import AirProperties, ShipStats
from navalsim_core.sim.stats.gun import GunStats
from navalsim_core.sim.stats.rigging import MAX_MASTS


class PackedCommand(Struct):
    """A command in the fixed-size form that compiled code reads."""

    step: int  # applied at the start of the following step
    ship: int
    kind: int
    part_index: int  # yard group or battery index
    value: float


class Yards(Struct):
    """Trim state of one group of square sails, or of one fore-and-aft sail."""

    ordered_deg: float
    angle_deg: float  # the braced angle of the yards, or the sheet's limit on the boom
    # the spar's actual angle: a flogging boom trails inside its sheet
    actual_deg: Annotated[float, DigestKey("shown_deg")]
    pressure: float  # 1 full, 0 shivering, -1 flat aback


class Station(Struct):
    """Crew counts for one station: the sails, a battery or the boarding party."""

    present: int
    in_transit: Annotated[int, DigestKey("coming")]  # men in transit to this station
    needed: int
    arrival_progress: Annotated[float, DigestKey("arrival")]  # progress toward the next man's arrival, 0 to 1


class Battery(Struct):
    """The port or starboard guns: rows `first_gun` to `end_gun` (exclusive) of `State.guns`."""

    first_gun: Unhashed[int]
    end_gun: Unhashed[int]
    arc_slope: Unhashed[float]  # maximum `arc_slope` of its guns
    order: int
    # steps until the latest order reaches the crews
    order_delay_steps: Annotated[int, DigestKey("passing_steps")]
    manned: bool
    loaded_count: Annotated[int, DigestKey("loaded")]  # guns ready to fire
    target_status: Annotated[int, DigestKey("sight")]  # best targeting status of any loaded gun
    bearing_count: Annotated[int, DigestKey("bearing")]  # loaded guns that bear
    target: int  # index of a ship that they bear on
    shot: int  # ordered shot type
    # loaded guns that bear, but hold fire for a higher hit probability
    holding_count: Annotated[int, DigestKey("waiting")]
    masked_count: Annotated[int, DigestKey("masked")]  # guns under wreck
    ports_shut: bool  # whether the lower-deck ports are shut
    fire_forced: bool  # whether `FireNow` was ordered in this step
    broadside_id: Unhashed[int]  # first ball id of the latest broadside; only events read these three
    first_step: Unhashed[int]  # step of that broadside's first shot, or 0
    last_step: Unhashed[int]


class Chasers(Struct):
    """The chase guns at the bow or the stern. `ChasePortStats` says which guns they are."""

    shift: float  # 0 at their broadside ports, 1 at the chase ports
    rng_state: np.uint64
    status: Unhashed[int]  # this and the next two are output only
    load: Unhashed[float]
    crew_fraction: Unhashed[float]


class ShotCounts(Struct):
    """Counts of the balls that a ship has fired, by outcome."""

    shots: int
    misses: int
    hull_hits: int
    rig_hits: int


class SquadronOrders(Struct):
    """A ship's current signal, formation slot and progress in reading the flagship's signal."""

    signal: int  # the signal being obeyed
    slot: Annotated[int, DigestKey("place")]  # formation slot, counted outward from the flagship at 0
    answered: bool  # whether the current signal has been answered
    reading_s: float  # time spent reading the current signal
    next_slot: Annotated[int, DigestKey("next_place")]  # formation slot to take on answering
    target_number: int  # `SignalState.target_number` of the signal being obeyed


class Spar(Struct):
    """Damage state of a lower mast or a topmast."""

    damage: Annotated[float, DigestKey("wounds")]  # fraction of strength lost to shot
    fell_step: int  # 0 while it stands
    side: int  # the battery that it fell over
    wreck: float  # 1 when it has just fallen, and 0 once it is cut away, or if it went with its lower mast
    cleared_step: int


class Mast(Struct):
    spars: Annotated[Array[Spar], 2]
    rigging_damage: Annotated[float, DigestKey("cut")]  # fraction of rigging strength lost


class Rig(Struct):
    """Damage state of a ship's masts, with the totals that the force model reads."""

    damaged: Annotated[bool, DigestKey("hurt")]  # dirty flag: masts are updated only once it is set
    lost_fractions: Annotated[Array[float], 2, DigestKey("lost")]  # fallen fraction of each yard group
    # fallen fraction of total canvas, times its lever arm forward of the centre of effort
    lost_arm_m: float
    trailing: float  # fraction of total canvas trailing alongside as wreck
    trailing_signed: Annotated[float, DigestKey("trailing_out")]  # `trailing`, signed: port is negative
    overpressed: float  # accumulated wind strain; a topmast breaks at 1
    rng_state: Annotated[np.uint64, DigestKey("generator")]
    masts: Annotated[Array[Mast], MAX_MASTS]


class Boarding(Struct):
    ordered: bool  # whether to grapple and board when possible
    lashed: bool
    prize: bool
    partner: int  # index of the ship lashed to this one
    lashed_step: int
    ready_step: int  # first step at which grapnels can be thrown again
    gain: float  # melee advantage, from -1 to 1
    # `gain` 1 s earlier, for interpolation by the renderer
    previous_gain: Annotated[float, DigestKey("gain_before")]
    men_away: int  # men sent as prize crews
    prize_crew: int  # the captor's men aboard this ship
    taken_step: int
    rng_state: Annotated[np.uint64, DigestKey("generator")]


class LocalWind(Struct):
    """The true wind at a ship's position, including gusts and other ships' wind shadows."""

    from_deg: float
    speed_ms: float
    x: float  # unit vector pointing upwind
    y: float
    blanketed: float  # fraction of wind speed lost to wind shadow


class Ship(Struct):
    index: int
    side: int
    commander: int
    handover_step: int  # step at which `commander` last changed
    target: Unhashed[int]  # index of the commander's target; only `ENGAGE_TARGET` reads it
    frozen: bool
    struck: bool
    struck_step: int

    x_m: float
    y_m: float
    heading_deg: float
    bow_x: Unhashed[float]  # the unit vector along the heading
    bow_y: Unhashed[float]
    ahead_ms: float  # negative with sternway
    across_ms: float
    turn_deg_s: float  # positive to starboard
    clearance_m: Unhashed[float]  # distance that this ship can move before its next collision test
    contact_step: Annotated[int, DigestKey("touch_step")]  # step of the latest hull contact

    helm: float  # -1 hard to port, 1 hard to starboard
    rudder_deg: float
    sail: int  # the level ordered
    canvas: float  # the level set: 0 furled, 1 topsails, 2 full, and all between
    aloft: float  # progress of the topmen's climb, 0 to 1
    staysails_ordered: bool
    staysails: float  # 0 furled, 1 set
    auto_trim: bool
    yards: Annotated[Array[Yards], 2]
    local_wind: Unhashed[LocalWind]
    heel_deg: float  # positive to starboard
    wind_deg: float  # the true wind off the bow, positive from starboard
    apparent_deg: float
    apparent_ms: float

    stations: Annotated[Array[Station], 3]
    boarders: Station
    off_station: int
    demand_key: Unhashed[int]  # the `get_demand_key` value for which all stations are filled, or 0
    casualties: int
    morale: float  # starts at 1; the ship strikes at 0
    # seeded random offset to `breaking_loss`, as a fraction of it
    breaking_offset: Annotated[float, DigestKey("resolve")]
    last_hit_step: Annotated[int, DigestKey("hurt_step")]  # step of the latest hull hit
    unanswered_step: int  # step of the first hull hit since its guns last bore, or 0
    sail_holes: int
    batteries: Annotated[Array[Battery], 2]
    chase_order: int
    chasers: Annotated[Array[Chasers], 2]
    shot_counts: Annotated[ShotCounts, DigestKey("tally")]

    orders: Annotated[SquadronOrders, DigestKey("duty")]
    boarding: Boarding
    rig: Rig
    stats: ShipStats


class Gun(Struct):
    load: float  # 0 empty, 1 ready
    reload_s: Unhashed[float]  # copy of the stat, cached because every step reads it
    fired_step: int  # -1 until it has fired
    shot: int  # shot type loaded or being loaded
    masked: bool  # whether wreck blocks the gun
    shifted: bool  # whether it is away from its broadside port, as a chase gun


class Ball(Struct):
    id: int
    ship: int
    stats_index: Annotated[int, DigestKey("gun")]  # index into `State.gun_stats`
    target: int
    x_m: float
    y_m: float
    z_m: float
    east_ms: float
    north_ms: float
    up_ms: float
    flown_m: float
    clearance_m: Unhashed[float]  # distance that it can fly before its next hit test
    broadside_id: Unhashed[int]


class SignalState(Struct):
    """A side's flagship index and current signal."""

    flagship: int
    signal: int
    signal_step: Annotated[int, DigestKey("made_step")]
    target_number: int  # 1 + the index of the enemy that `ENGAGE_TARGET` names; 0 for other signals


class Weather(Struct):
    """Parameters of wind variation. In steady weather every hashed field is zero."""

    changing: bool
    gust_seed: Annotated[np.uint64, DigestKey("generator")]  # seed of the gust pattern; never advanced
    gust_fraction: Annotated[float, DigestKey("gust_share")]
    gust_deg: float
    gust_m: float
    swings_deg: Annotated[Array[float], 2]
    cycles_s: Annotated[Array[float], 2]
    rise_ms: float
    veer_deg: float
    rise_s: float
    sea_time_scale: Annotated[float, DigestKey("sea_pace")]

    # Derived from the fields above and the time.
    initial_from_deg: Unhashed[float]
    initial_ms: Unhashed[float]
    sea_m: Unhashed[float]
    drift_x_m: Unhashed[float]  # accumulated displacement of the air
    drift_y_m: Unhashed[float]
    affects_ships: Unhashed[bool]  # whether per-ship weather effects need updating


class World(Struct):
    step: int
    decided: bool  # whether one side has no active ship left
    rng_state: Annotated[np.uint64, DigestKey("generator")]
    wind_from_deg: float  # the mean, without gusts
    wind_ms: float
    wind_x: Unhashed[float]  # unit vector pointing upwind
    wind_y: Unhashed[float]
    weather: Weather
    air: AirProperties
    signals: Annotated[Array[SignalState], 2, DigestKey("hoists")]
    ball_count: Annotated[int, DigestKey("balls")]  # number of live rows in `State.balls`
    next_ball_id: Annotated[int, DigestKey("next_ball")]
    event_count: Unhashed[int]  # events written since Python last drained the buffers
    next_event_id: Unhashed[int]
    sample_count: Unhashed[int]  # likewise, track samples
    command_count: Unhashed[int]  # likewise, captain commands


class Event(Struct):
    """An output event, never read by the simulation. `navalsim_core.Event` documents the fields."""

    id: int
    kind: int
    time_s: float
    x_m: float
    y_m: float
    z_m: float
    ship: int
    other: int
    gun: int
    range_m: float
    casualties: int
    penetrated: bool
    bearing_deg: float
    along_m: float
    across_m: float
    shot: int
    broadside: int
    raking: bool
    shot_kind: int
    mast: int


class TrackSample(Struct):
    """One output sample of a ship's position, heading and speed."""

    x_m: float
    y_m: float
    heading_deg: float
    ahead_ms: float


class TargetCandidate(Struct):
    """Scratch data: another ship in a battery's frame, `along` the firing ship's keel and `out` from it."""

    ship: int
    hostile: bool  # otherwise an allied or inactive hull, which can only foul the range
    range_m: float
    along_m: float
    out_m: float
    bow_along: float  # the unit vector along its keel
    bow_out: float
    half_length_m: float
    half_beam_m: float


class State(NamedTuple):
    """The state arrays of one battle."""

    worlds: Array[World]  # length 1
    ships: Array[Ship]
    guns: Array[Gun]
    gun_stats: Array[GunStats]  # every gun with round shot; then, if any ship has them, with chain and double
    balls: Array[Ball]
    candidates: Array[TargetCandidate]


class OutputBuffers(NamedTuple):
    """Buffers that steps append to and Python drains."""

    events: Array[Event]
    track_samples: Array[TrackSample]
    commands: Array[PackedCommand]
