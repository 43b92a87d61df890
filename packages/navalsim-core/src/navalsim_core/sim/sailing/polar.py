"""Speed lookup in a ship's polar table."""

from navalsim_core.sim.runtime.deterministic_math import wrap_180
from navalsim_core.sim.runtime.jit import entry_point, jit
from navalsim_core.sim.runtime.structs import Array
from navalsim_core.sim.stats import ShipStats
from navalsim_core.sim.stats.handling import WIND_POINTS


@jit
def get_polar_speed(stats: ShipStats, off_wind_deg: float) -> float:
    """Return the steady full-sail speed in the current wind at `off_wind_deg`, from `no_go_deg` to 180°.

    The rig's table is scaled to span that interval for each class.
    """
    last_row = stats.polar_points - 1
    position = last_row * (off_wind_deg - stats.no_go_deg) / (180.0 - stats.no_go_deg)
    row = min(int(position), last_row - 1)
    fraction = stats.polar[row] + (position - row) * (stats.polar[row + 1] - stats.polar[row])
    position *= (WIND_POINTS - 1) / last_row
    row, ratios = min(int(position), WIND_POINTS - 2), stats.wind_ratios
    return stats.best_speed_ms * fraction * (ratios[row] + (position - row) * (ratios[row + 1] - ratios[row]))


@jit
def update_wind_ratios(stats: ShipStats, wind_ms: float) -> None:
    """Interpolate `wind_ratios` for `wind_ms`: proportional to wind below the table, constant above it."""
    winds_ms, table, row = stats.winds_ms, stats.wind_table, 0
    while row < stats.polar_winds - 1 and winds_ms[row + 1] <= wind_ms:
        row += 1
    max_ratio = 0.0
    for point in range(WIND_POINTS):
        ratio = table[row * WIND_POINTS + point] if stats.polar_winds else 1.0
        if wind_ms < winds_ms[0]:
            ratio *= wind_ms / winds_ms[0]
        elif row < stats.polar_winds - 1:
            fraction = (wind_ms - winds_ms[row]) / (winds_ms[row + 1] - winds_ms[row])
            ratio += fraction * (table[(row + 1) * WIND_POINTS + point] - ratio)
        stats.wind_ratios[point], max_ratio = ratio, max(max_ratio, ratio)
    stats.top_speed_ms = stats.best_speed_ms * max_ratio


@entry_point
def sample_polar(
    stats: Array[ShipStats], wind_ms: float, angles_deg: Array[float], speeds_ms: Array[float]
) -> None:
    """Fill `speeds_ms` with the polar speed at each of `angles_deg`, or 0 inside the no-go zone."""
    update_wind_ratios(stats[0], wind_ms)
    for i in range(len(angles_deg)):
        off_wind_deg = abs(wrap_180(angles_deg[i]))
        speeds_ms[i] = get_polar_speed(stats[0], off_wind_deg) if off_wind_deg >= stats[0].no_go_deg else 0.0
