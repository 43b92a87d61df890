"""Captain parameters, declared as stats so that each captain in a battle can have its own values.

Values are in broadsides fired from 1.5 lengths abeam, and costs are in those broadsides per minute. A length
is the mean of the two ships' lengths. A handling time is a ship's length divided by its best speed.
"""

from navalsim_core.sim.runtime.structs import Struct
from navalsim_core.sim.stats.declaration import stat

GRADES = ("easy", "normal", "hard")
DEFAULT_GRADE = "normal"


class CaptainStats(Struct):
    # Plan scoring
    boldness: float = stat(0.5, 3, "Weight of damage dealt, relative to damage taken.")
    restless_s: float = stat(10, 120, "Time without progress per multiple of `boldness`.")
    near_lengths: float = stat(1.5, 6, "Preferred range, in lengths.")
    closing_cost: float = stat(0, 0.6, "Cost per preferred range still to close.")
    parallel_cost: float = stat(0, 2, "Cost of a course parallel to a manoeuvring enemy's.")
    way_worth: float = stat(0, 1, "Value of a minute at best speed.")
    stopping_cost: float = stat(0, 12, "Cost of having no steerage way.")
    gage_worth: float = stat(0, 1, "Value of a minute dead to windward of the enemy.")
    pursuit_cost: float = stat(0, 10, "Extra weight of distance upwind, or astern of a fleeing ship.")
    straying_cost: float = stat(0, 2, "Cost per 10 lengths beyond 10 from the fleets' centroid.")
    shorten_sail_m: float = stat(
        100, 1000, "Range within which topsails are preferred.", name="shorten_sail_yd"
    )
    full_sail_cost: float = stat(0, 1, "Cost of full sail within `shorten_sail_yd`.")
    collision_cost: float = stat(0, 300, "Cost at zero distance from the target.")
    enemy_berth_lengths: float = stat(1, 3, "Distance from an enemy's centre at which collision cost begins.")
    friend_berth_lengths: float = stat(
        1, 4, "Distance from an allied or inactive ship at which collision cost begins."
    )

    # Plan search
    plans: int = stat(2, 400, "Candidate plans scored per search.")
    replan_s: float = stat(1, 60, "Interval between plan searches, unless a collision is predicted.")
    look_s: float = stat(0.25, 2, "Interval between helm and gun order updates.")
    horizon_s: float = stat(10, 120, "Fixed part of the planning horizon.")
    horizon_lengths: float = stat(0, 16, "Added to `horizon_s`, in handling times.")
    half_life_s: float = stat(30, 400, "Delay at which a value is discounted by half.")
    constancy: float = stat(0, 0.5, "Score bonus of the current plan.")
    tacks: int = stat(0, 1, "1 if the captain tacks, 0 if it only wears.")
    tacking_speed: float = stat(0, 1, "Minimum fraction of best speed to plan a tack.")
    tacking_ms: float = stat(
        0, 20, "Minimum speed to plan a tack, in any wind.", name="tacking_kn", neutral=0
    )
    tacking_canvas: float = stat(0, 1, "Minimum fraction of canvas standing to plan a tack.", neutral=0)
    boxes: int = stat(0, 1, "1 to back all yards in stays, which is quicker but stops the ship.")
    carry_on_s: float = stat(4, 60, "Time that an enemy is predicted to hold its course before engaging.")
    steady_s: float = stat(
        10, 200, "Time after which an enemy's unchanged course or turn is predicted to last."
    )
    wariness: float = stat(0, 1, "Weight of the worse of an enemy's two sharp turns.")

    # Gunnery
    least_shot: float = stat(0.001, 0.6, "Minimum value of a broadside to fire it.")
    hold_fire: float = stat(
        0, 1.5, "Weight of a later shot, relative to one now. At 0 the captain never waits."
    )
    manning: int = stat(
        0, 2, "Batteries to man: both (0), the one that will bear (1), or the unloaded one (2)."
    )
    quarters_m: float = stat(0, 20000, "Range within which guns are manned.", name="quarters_yd")
    masking_lengths: float = stat(
        0, 5, "Distance from the line of fire within which a hull masks it, in that hull's lengths."
    )
    overshoot_m: float = stat(
        0, 2000, "Distance behind the enemy within which an ally masks a shot.", name="overshoot_yd"
    )
    loads: int = stat(0, 3, "Shot type: round (0), chain (1), double (2) or automatic (3).", neutral=0)
    double_within_m: float = stat(
        0, 1000, "Range within which double shot is selected.", name="double_within_yd", neutral=0
    )
    chain_beyond_m: float = stat(
        0, 5000, "Range beyond which chain is selected.", name="chain_beyond_yd", neutral=0
    )
    chain_reach_share: float = stat(
        0, 1, "Maximum range to select chain, relative to chain's maximum range.", neutral=1
    )
    chain_soundness: float = stat(0, 1, "Enemy spar strength below which chain is selected.", neutral=0)
    chain_after_s: float = stat(0, 600, "Time that an enemy flees before chain is selected.", neutral=0)

    # Boarding
    board_odds: float = stat(
        0, 100, "Minimum odds to board, as wins per loss. 0 disables boarding.", neutral=0
    )
    board_lengths: float = stat(0, 100, "Maximum range to begin a boarding run, in lengths.", neutral=0)
    board_speed_share: float = stat(
        0, 10, "Maximum enemy speed to begin a run, relative to own best speed.", neutral=0
    )
    board_run_s: float = stat(0, 3600, "Timeout of a boarding run.", neutral=0)
    prize_within_m: float = stat(
        0,
        20_000,
        "Maximum range to board a struck ship once no enemy is active.",
        name="prize_within_yd",
        neutral=0,
    )

    # Chases
    at_bay_lengths: float = stat(
        0, 100, "Range at which a chased ship turns to fight, in its lengths.", neutral=0
    )
    pursue_lengths: float = stat(
        0, 100, "Range beyond which a running enemy is pursued, in lengths. 0 disables pursuit.", neutral=0
    )
    pursue_after_s: float = stat(0, 600, "Time that an enemy runs before it is pursued.", neutral=0)
    yaw_deficit: float = stat(
        0, 10, "Fraction by which a running enemy must be faster for its pursuer to yaw and fire.", neutral=0
    )

    rejoin_lengths: float = stat(
        0,
        100,
        "Range beyond which a crippled ship wears back to a fleet action, in lengths. 0 disables it.",
        neutral=0,
    )

    # Target selection
    keep_target_s: float = stat(0, 3600, "Minimum time to keep an active target.")
    new_target_share: float = stat(
        0, 1, "Fraction of the target's range within which another enemy replaces it."
    )
    doubling_share: float = stat(0.1, 1, "Range multiplier for an enemy that exactly one ally engages.")

    # Steering
    full_and_by_deg: float = stat(0, 30, "Steering margin outside the no-go zone.")
    crippled_off_deg: float = stat(0, 90, "Extra margin if all fore canvas has fallen.", neutral=0)
    helm_span_deg: float = stat(1, 90, "Heading error that gives full helm.")
    meet_helm_lengths: float = stat(0, 5, "Lead time for checking a turn, in handling times.")

    # Flagship behaviour
    interval_m: float = stat(40, 2000, "Distance between formation slots.", name="interval_yd")
    keep_wind_deg: float = stat(0, 90, "Maximum course offset to windward, toward an enemy not in line.")
    release_m: float = stat(
        0,
        5000,
        "Enemy range at which a line abreast is released, and within which none forms.",
        name="release_yd",
    )
    pass_lengths: float = stat(
        0,
        20,
        "Range at which a column passes the enemy, in lengths. At 0 it is released like a line abreast.",
        neutral=0,
    )
    line_action_s: float = stat(0, 3600, "Maximum time that a column is held in close action.", neutral=0)
    concentrate_odds: float = stat(
        0,
        64,
        "Minimum ratio of active ships to the enemy's to signal engage-target. 0 disables it.",
        neutral=0,
    )
