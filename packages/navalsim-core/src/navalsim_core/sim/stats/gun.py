"""Stats for guns, shot types and the thresholds for holding fire."""

from typing import Annotated

from navalsim_core.sim.runtime.structs import Array, Struct, Unhashed
from navalsim_core.sim.stats.declaration import stat

RANGE_POINTS = 21


class GunStats(Struct):
    reload_s: float = stat(0.05, 7200, "Reload time with a full crew.", lever="time_scales.reload")
    crew: int = stat(1, 60, "Men needed to work the gun.", name="gun_crew")
    muzzle_ms: float = stat(200, 2200, "Muzzle speed of the ball.", name="muzzle_speed_ft_s")
    max_elevation_deg: float = stat(0.5, 20, "Maximum elevation, which sets the maximum range.")
    arc_deg: float = stat(1, 60, "Training limit either side of the beam.")
    dispersion_deg: float = stat(
        0, 20, "Standard deviation of aim, in bearing and elevation.", lever="accuracy.dispersion"
    )
    range_error: float = stat(
        0, 3, "Relative standard deviation of the estimated range.", lever="accuracy.dispersion"
    )

    shot: int  # shot type of this row
    gun_index: Unhashed[int]  # index into `State.guns`
    lower_deck: Unhashed[bool]
    spread_m: float  # width of tumbling chain shot
    ship: int
    battery: int
    along_m: float
    height_m: float
    pounds: float
    diameter_m: float
    drag_per_m: float  # half the air's density times the ball's cross-section, over its mass
    arc_slope: float  # the tangent of `arc_deg`
    max_range_m: float
    # ranges at equal elevation steps from 0° to the maximum
    ranges_m: Annotated[Array[float], RANGE_POINTS]


class ShotStats(Struct):
    """Chain and double shot relative to round shot from the same gun, and hit probability thresholds."""

    special_shot: int = stat(0, 1, "1 if the ship carries chain and double shot.", neutral=0)

    chain_range_share: float = stat(0.1, 1, "Chain's maximum range, relative to round shot's.", neutral=1)
    chain_spread_m: float = stat(0, 30, "Width of tumbling chain shot.", name="chain_spread_ft", neutral=0)
    chain_tear: int = stat(1, 50, "Chain's canvas and rigging damage, relative to round shot's.", neutral=1)
    chain_scatter: float = stat(1, 10, "Dispersion multiplier for chain shot.", neutral=1)
    chain_height_share: float = stat(0, 1, "Chain's aim height, as a fraction of mast height.", neutral=0)

    double_speed_share: float = stat(0.3, 1, "Muzzle speed multiplier for double shot.", neutral=1)
    double_scatter: float = stat(1, 10, "Dispersion multiplier for double shot.", neutral=1)
    double_range_error: float = stat(1, 40, "Range error multiplier for double shot.", neutral=1)
    double_reload: float = stat(1, 3, "Reload time multiplier for double shot.", neutral=1)

    least_chance: float = stat(
        0, 1, "Minimum hit probability to fire. At 0 a gun fires at the nearest enemy.", neutral=0
    )
    good_chance: float = stat(0, 1, "Minimum hit probability while the range closes fast.", neutral=0)
