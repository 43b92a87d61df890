"""Effective stats: the only parameters that jitted code reads. These structs never hold base values.

A field declared with `stat(...)` is public, is loaded from data and accepts modifiers. Other fields are
derived from effective values at set-up.
"""

from navalsim_core.sim.stats.boarding import BoardingStats
from navalsim_core.sim.stats.chasers import ChaserStats
from navalsim_core.sim.stats.crew import CrewStats
from navalsim_core.sim.stats.gun import GunStats, ShotStats
from navalsim_core.sim.stats.handling import HandlingStats
from navalsim_core.sim.stats.particulars import Particulars
from navalsim_core.sim.stats.rigging import RiggingStats
from navalsim_core.sim.stats.weather_effects import WeatherEffectStats
from navalsim_core.sim.stats.world import AirProperties, WorldStats

__all__ = ["AirProperties", "GunStats", "ShipStats", "WorldStats"]


class ShipStats(
    ChaserStats,
    WeatherEffectStats,
    BoardingStats,
    ShotStats,
    RiggingStats,
    Particulars,
    HandlingStats,
    CrewStats,
):
    """Every effective stat of one ship."""
