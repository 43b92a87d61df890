"""Integer enums used in simulation state. Each tuple lists the public names, indexed by enum value."""

from navalsim_core.sim.runtime.jit import jit

STEPS_PER_S = 20
STEP_S = 1 / STEPS_PER_S

NO_SHIP = -1
"""Sentinel for an absent ship index."""

SIDES = ("crown", "cabal")
MAX_SHIPS_PER_SIDE = 64

COMMANDERS = ("npc", "player", "none")
NPC, PLAYER, NO_COMMANDER = range(3)

SAIL_LEVELS = ("none", "topsails", "full")
FURLED, TOPSAILS, FULL_SAIL = range(3)

YARD_GROUPS = ("fore", "main")
FORE, MAIN = range(2)

BATTERIES = ("port", "starboard")
PORT, STARBOARD, SAIL = range(3)
"""Crew station indices. A battery has the same index as its station."""

GUN_ORDERS = ("stand-down", "load", "fire-at-will")
STAND_DOWN, LOAD, FIRE_AT_WILL = range(3)

SHOTS = ("round", "chain", "double")
ROUND, CHAIN, DOUBLE = range(3)

CHASE_ENDS = ("bow", "stern")
BOW, STERN = range(2)

CHASE_ORDERS = ("with-batteries", "at-rig", "at-hull", "secure")
WITH_BATTERIES, AT_RIG, AT_HULL, SECURE = range(4)

CHASE_STATUSES = ("in-broadside", "shifting", "not-bearing", "fouled", "engaging")
IN_BROADSIDE, SHIFTING_PORTS, OUTSIDE_ARC, RANGE_FOULED, ENGAGING = range(5)

LOWER, TOPMAST = range(2)
"""The two spars of a mast. All that stands above the lower mast counts as its topmast."""

SIGHTS = ("not-bearing", "out-of-range", "fouled", "ready")
NOT_BEARING, OUT_OF_RANGE, FOULED, BEARS = range(4)
"""A gun's targeting status, ordered from worst to best."""
POOR_SHOT = -1
"""Targeting status of a gun that bears but holds fire for a higher hit probability."""

SIGNALS = (
    "line-abreast-starboard",
    "line-abreast-port",
    "line-ahead",
    "line-astern",
    "engage-at-will",
    "heave-to",
)
EXTENDED_SIGNALS = (*SIGNALS, "engage-target")
ABREAST_STARBOARD, ABREAST_PORT, LINE_AHEAD, LINE_ASTERN, ENGAGE_AT_WILL, HEAVE_TO, ENGAGE_TARGET = range(7)
NO_SIGNAL = -1

WEATHERS = ("steady", "shifting", "rising")
STEADY, SHIFTING, RISING = range(3)

EVENT_KINDS = (
    *("shot", "splash", "hull-hit", "rig-hit", "contact", "strike", "answer"),
    *("mast-down", "grapple", "prize", "melee", "cut-free"),
)
SHOT, SPLASH, HULL_HIT, RIG_HIT, CONTACT, STRIKE, ANSWER = range(7)
MAST_DOWN, GRAPPLE, PRIZE, MELEE, CUT_FREE = range(7, 12)


@jit
def to_steps(seconds: float) -> int:
    """Convert `seconds` to the nearest whole number of steps."""
    return int(seconds * STEPS_PER_S + 0.5)
