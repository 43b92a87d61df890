"""The registry of every stat and lever, by public name."""

from navalsim_core.captain.stats import CaptainStats
from navalsim_core.sim.stats import ShipStats
from navalsim_core.sim.stats.declaration import get_stats
from navalsim_core.sim.stats.gun import GunStats
from navalsim_core.sim.stats.world import WorldStats

SHIP_STATS, GUN_STATS, WORLD_STATS = get_stats(ShipStats), get_stats(GunStats), get_stats(WorldStats)
CAPTAIN_STATS = get_stats(CaptainStats)
CLASS_STATS = SHIP_STATS | CAPTAIN_STATS
"""The stats that a class, a rig or a default stats file can set."""

STATS = CLASS_STATS | GUN_STATS
"""Every stat that a modifier can change."""

LEVERS = sorted({stat.lever for stat in STATS.values() if stat.lever})
