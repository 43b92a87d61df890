"""A fast, deterministic simulation of age-of-sail battles.

>>> battle = Battle(Setup.from_link("navalsim://battle?crown=frigate:player&cabal=brig&seed=7"))
>>> battle.command(0, GunOrder("port", "load"))
>>> battle.run(seconds=120)
>>> battle.snapshot().ships[0].port.loaded
23

The names in `__all__` are the public API. Every other module and name is private.
"""

from navalsim_core import units
from navalsim_core.battle.battle import Battle
from navalsim_core.battle.commands import (
    AutoTrim,
    Board,
    Brace,
    ChaseOrder,
    Command,
    FireNow,
    GunOrder,
    Helm,
    SetCommander,
    SetSail,
    SetShot,
    SetStaysails,
    SetTarget,
    Signal,
    read_command,
    write_command,
)
from navalsim_core.battle.lockstep import Dispatch
from navalsim_core.battle.prediction import apply_commands, is_command_enabled, list_signals
from navalsim_core.battle.scene.captain_commands import CaptainCommands
from navalsim_core.battle.scene.entries import CameraKey, Pin, Reseed, Stretch, TimedCommand
from navalsim_core.battle.scene.scene import Scene
from navalsim_core.battle.setup.conditions import STARTS, Conditions
from navalsim_core.battle.setup.setup import MAX_SHIPS, Setup, ShipSetup
from navalsim_core.battle.user_captains.callback import Captain, CaptainError
from navalsim_core.battle.user_captains.file_loader import load_captain
from navalsim_core.battle.warm_up import warm_up
from navalsim_core.captain.stats import GRADES
from navalsim_core.errors import NavalsimError, NavalsimWarning, is_display_safe
from navalsim_core.files.atomic_write import write_atomically
from navalsim_core.files.converter import Decoder
from navalsim_core.files.reader import Migration, read_document, read_json
from navalsim_core.review.review import Review, iter_reviews, review_battle
from navalsim_core.review.turning_points import TurningPoint
from navalsim_core.rules.ballistics import Trajectory, elevation_for, trajectory
from navalsim_core.rules.features import Features
from navalsim_core.rules.loading.migrations import drop_retired_stats
from navalsim_core.rules.loading.overlays import RULESETS, data_folder
from navalsim_core.rules.loading.sourced_value import Value
from navalsim_core.rules.modifiers import Explanation, Modifier
from navalsim_core.rules.officers import MOST_OFFICERS, Officer
from navalsim_core.rules.polar import polar_speed_kn
from navalsim_core.rules.rules import Rules, load_rules
from navalsim_core.rules.ship_class import ChasePort, GunMount, LineTally, MastPlan, ShipClass
from navalsim_core.sim.enums import (
    CHASE_ORDERS,
    EVENT_KINDS,
    EXTENDED_SIGNALS,
    GUN_ORDERS,
    SAIL_LEVELS,
    SHOTS,
    SIDES,
    SIGNALS,
    STEP_S,
    WEATHERS,
)
from navalsim_core.sim.stats.declaration import Stat
from navalsim_core.sim.stats.rigging import MAX_MASTS
from navalsim_core.snapshot.broadside import Broadside
from navalsim_core.snapshot.chasers import Chasers
from navalsim_core.snapshot.columns import Balls, EventColumns, Guns, Tracks
from navalsim_core.snapshot.effective_range import Reach
from navalsim_core.snapshot.event import Event
from navalsim_core.snapshot.heel import estimate_heel_deg
from navalsim_core.snapshot.history import History
from navalsim_core.snapshot.masts import Mast, Spar
from navalsim_core.snapshot.ship import Battery, Boarding, Ship, Station, Tally, Yards
from navalsim_core.snapshot.snapshot import GrappleCandidate, Snapshot, Squadron
from navalsim_core.snapshot.wind import Wind
from navalsim_core.version import SIM, VERSION

__version__ = VERSION

__all__ = [
    "CHASE_ORDERS",
    "EVENT_KINDS",
    "EXTENDED_SIGNALS",
    "GRADES",
    "GUN_ORDERS",
    "MAX_MASTS",
    "MAX_SHIPS",
    "MOST_OFFICERS",
    "RULESETS",
    "SAIL_LEVELS",
    "SHOTS",
    "SIDES",
    "SIGNALS",
    "SIM",
    "STARTS",
    "STEP_S",
    "WEATHERS",
    "AutoTrim",
    "Balls",
    "Battery",
    "Battle",
    "Board",
    "Boarding",
    "Brace",
    "Broadside",
    "CameraKey",
    "Captain",
    "CaptainCommands",
    "CaptainError",
    "ChaseOrder",
    "ChasePort",
    "Chasers",
    "Command",
    "Conditions",
    "Decoder",
    "Dispatch",
    "Event",
    "EventColumns",
    "Explanation",
    "Features",
    "FireNow",
    "GrappleCandidate",
    "GunMount",
    "GunOrder",
    "Guns",
    "Helm",
    "History",
    "LineTally",
    "Mast",
    "MastPlan",
    "Migration",
    "Modifier",
    "NavalsimError",
    "NavalsimWarning",
    "Officer",
    "Pin",
    "Reach",
    "Reseed",
    "Review",
    "Rules",
    "Scene",
    "SetCommander",
    "SetSail",
    "SetShot",
    "SetStaysails",
    "SetTarget",
    "Setup",
    "Ship",
    "ShipClass",
    "ShipSetup",
    "Signal",
    "Snapshot",
    "Spar",
    "Squadron",
    "Stat",
    "Station",
    "Stretch",
    "Tally",
    "TimedCommand",
    "Tracks",
    "Trajectory",
    "TurningPoint",
    "Value",
    "Wind",
    "Yards",
    "apply_commands",
    "data_folder",
    "drop_retired_stats",
    "elevation_for",
    "estimate_heel_deg",
    "is_command_enabled",
    "is_display_safe",
    "iter_reviews",
    "list_signals",
    "load_captain",
    "load_rules",
    "polar_speed_kn",
    "read_command",
    "read_document",
    "read_json",
    "review_battle",
    "trajectory",
    "units",
    "warm_up",
    "write_atomically",
    "write_command",
]
