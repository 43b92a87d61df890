"""Per-battle data that is constant after set-up."""

from attrs import Factory, frozen

from navalsim_core.rules.features import Features
from navalsim_core.rules.ship_class import ShipClass
from navalsim_core.sim.runtime.structs import StructArray
from navalsim_core.snapshot.effective_range import Reach


@frozen(eq=False)
class StaticBattleData:
    """Shared by a battle and all its forks and snapshots."""

    ruleset: str
    features: Features
    hour: float | None
    names: tuple[str, ...]
    grades: tuple[str, ...]
    officers: tuple[tuple[str, ...], ...]
    officer_names: tuple[tuple[str, ...], ...]
    particulars: tuple[ShipClass, ...]
    gun_stats: StructArray
    intervals_m: tuple[float, ...]
    """The formation spacing that each ship sets when it is the flagship."""
    reach_cache: dict[tuple[int, str], Reach] = Factory(dict)
    """Computed lazily, and keyed by ship index and shot name."""
