"""Stats shared by all ships: wind, start positions and air properties."""

from typing import Annotated

from navalsim_core.sim.runtime.structs import Array, Struct
from navalsim_core.sim.stats.declaration import stat

DRAG_POINTS = 16


class AirProperties(Struct):
    gravity_ms2: float = stat(5, 20, "The acceleration of gravity.")
    sound_ms: float = stat(200, 500, "The speed of sound.")

    drag_points: int
    machs: Annotated[Array[float], DRAG_POINTS]
    drag_coefficients: Annotated[Array[float], DRAG_POINTS]


class WorldStats(AirProperties):
    """World parameters. Only the `AirProperties` fields are read after set-up."""

    wind_from_deg: float = stat(0, 360, "Initial direction that the wind blows from.")
    wind_ms: float = stat(1, 60, "Initial wind speed.", name="wind_kn")
    weather: int = stat(0, 2, "Default weather: steady (0), shifting (1) or rising (2).", neutral=0)
    gust_share: float = stat(0, 0.9, "Peak gust speed above the mean, as a fraction of it.", neutral=0)
    gust_deg: float = stat(0, 45, "Maximum change of wind direction in a gust.", neutral=0)
    gust_m: float = stat(10, 5000, "Width of a gust.", name="gust_yd", neutral=100)
    long_swing_deg: float = stat(0, 90, "Maximum amplitude of the wind direction's long cycle.", neutral=0)
    long_cycle_least_s: float = stat(10, 1e5, "Minimum period of the long cycle.", neutral=600)
    long_cycle_most_s: float = stat(10, 1e5, "Maximum period of the long cycle.", neutral=600)
    short_swing_deg: float = stat(0, 90, "Maximum amplitude of the wind direction's short cycle.", neutral=0)
    short_cycle_least_s: float = stat(10, 1e5, "Minimum period of the short cycle.", neutral=600)
    short_cycle_most_s: float = stat(10, 1e5, "Maximum period of the short cycle.", neutral=600)
    rise_ms: float = stat(0, 40, "Total speed increase of a rising wind.", name="rise_kn", neutral=0)
    veer_deg: float = stat(0, 180, "Total clockwise turn of a rising wind.", neutral=0)
    rise_s: float = stat(10, 1e5, "Duration of the wind's rise.", neutral=600)
    sea_pace: float = stat(0, 1000, "Time scale at which the sea builds; 1 is real time.", neutral=1)
    chase_range_m: float = stat(
        100, 20_000, "Initial distance in a chase.", name="chase_range_yd", neutral=500
    )
    start_range_m: float = stat(100, 20_000, "Initial distance between the two lines.", name="start_range_yd")
    start_growth_m: float = stat(
        0,
        5000,
        "Added to `start_range_yd`, times the square root of the longer line's ship count minus 1.",
        name="start_growth_yd",
        neutral=0,
    )
    windward_range_m: float = stat(
        0,
        20_000,
        "Initial distance in a windward start, for any ship count. At 0 it is that of the other starts.",
        name="windward_range_yd",
        neutral=0,
    )
    start_spacing_m: float = stat(
        40, 2000, "Initial distance between neighbours in a line.", name="start_spacing_yd"
    )
    first_ships_south: int = stat(
        0, 1, "1 if each line starts at its south end, 0 if at its north.", neutral=0
    )
    air_kg_m3: float = stat(0, 3, "The density of air.")
    iron_kg_m3: float = stat(5000, 12_000, "The density of cast iron.")
