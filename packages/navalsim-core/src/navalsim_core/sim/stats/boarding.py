"""Stats for grappling, boarding and taking prizes."""

from navalsim_core.sim.runtime.structs import Struct
from navalsim_core.sim.stats.declaration import stat


class BoardingStats(Struct):
    grapple_m: float = stat(
        0, 300, "Maximum hull gap for grappling. 0 disables it.", name="grapple_ft", neutral=0
    )
    grapple_ms: float = stat(0, 30, "Maximum relative speed for grappling.", name="grapple_kn", neutral=0)
    haul_ms: float = stat(0, 20, "Speed of hauling a grappled ship alongside.", name="haul_ft_s", neutral=0)
    cut_free_per_s: float = stat(0, 1, "Probability per second of cutting an enemy's grapnels.", neutral=0)
    regrapple_s: float = stat(0, 3600, "Cooldown before grapnels can be thrown again.", neutral=0)

    boarders_share: float = stat(0, 0.9, "Fraction of fit men who board or repel boarders.", neutral=0)
    call_boarders_s: float = stat(1, 3600, "Time to assemble the boarding party.", neutral=1)
    prowess: float = stat(0.1, 10, "Melee strength per boarder.", neutral=1)
    defence: float = stat(1, 10, "Melee strength multiplier when only defending.", neutral=1)
    height_edge: float = stat(0, 1, "Melee bonus against a hull of zero side height.", neutral=0)
    carry_s: float = stat(1, 3600, "Minimum time to capture a defended deck by strength alone.", neutral=1)
    melee_noise: float = stat(0, 1, "Standard deviation of one second's gain, in decks.", neutral=0)
    melee_limit_s: float = stat(
        0, 3600, "Time from grappling by which a melee is decided. 0 sets no limit.", neutral=0
    )
    melee_loss_per_s: float = stat(0, 0.1, "Casualties inflicted per boarder per second.", neutral=0)
    prize_crew_share: float = stat(0, 0.5, "Prize crew, as a fraction of the prize's complement.", neutral=0)
