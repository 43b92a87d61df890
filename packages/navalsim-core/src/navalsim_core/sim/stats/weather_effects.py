"""Stats for wind shadow, heel, the sea's effects and staysails."""

from navalsim_core.sim.runtime.structs import Struct, Unhashed
from navalsim_core.sim.stats.declaration import stat


class WeatherEffectStats(Struct):
    shadow_share: float = stat(0, 0.9, "Fraction of wind taken from a ship close to leeward.", neutral=0)
    shadow_heights: float = stat(
        0, 20, "Wind shadow length in a fresh breeze, in mast heights. A calm doubles it.", neutral=0
    )
    heel_deg: float = stat(0, 45, "Heel under full sail in 20 kn of apparent wind abeam.", neutral=0)
    sill_drop_m: float = stat(
        0, 6, "Drop from a lower-deck gun to its port's sill.", name="sill_drop_ft", neutral=0
    )
    wash_share: float = stat(0, 2, "Rise of the sea up the side, in wave heights.", neutral=0)
    easy_sea: float = stat(0, 2, "Maximum wave height with no effect on aim, in beams.", neutral=0)
    sea_scatter: float = stat(0, 50, "Dispersion fraction added per beam of sea above `easy_sea`.", neutral=0)
    smoke_scatter: float = stat(0, 10, "Dispersion fraction added by firing dead to windward.", neutral=0)
    carry_ms: float = stat(
        0, 100, "Maximum wind speed for more than topsails. 0 means no limit.", name="carry_kn", neutral=0
    )
    carry_away_s: float = stat(
        1, 3600, "Time for a topmast to break under full sail at `carry_kn`.", neutral=1
    )

    staysails_share: float = stat(0, 1, "Staysail drive on a wind, relative to full sail's.", neutral=0)
    staysails_hands: float = stat(0, 0.5, "Fraction of the complement needed for staysails.", neutral=0)

    sill_m: Unhashed[float]  # sill height of the lower-deck ports, or 0 without a lower deck
