"""The public description of a ship class: its dimensions, masts and gun positions."""

from collections.abc import Mapping
from types import MappingProxyType

from attrs import field, frozen


@frozen
class GunMount:
    """One gun, positioned at its muzzle on the hull's hitbox."""

    deck: str
    """`lower`, `middle`, `upper`, `quarterdeck` or `forecastle`."""
    pounds: float
    kind: str
    """`long` or `carronade`."""
    battery: str
    """`port` or `starboard`."""
    along_m: float
    """Forward of amidships."""
    height_m: float
    """Above the water."""


@frozen
class ChasePort:
    """A port in the bow or the stern, to which one broadside gun shifts. The gun keeps its height."""

    end: str
    """`bow` or `stern`."""
    gun: int
    """The index in the class's `guns` of the gun that serves it."""
    along_m: float
    """Forward of amidships."""
    across_m: float
    """To starboard of the keel."""
    arc_deg: float
    """The training limit either side of the keel's line."""


@frozen
class MastPlan:
    """The position and hitbox heights of one mast. Heights are above the water."""

    name: str
    """`fore`, `main` or `mizzen`."""
    along_m: float
    """Forward of amidships."""
    stump_m: float
    """Where the lower mast breaks."""
    cap_m: float
    """Where the lower mast ends, and the topmast breaks."""
    truck_m: float
    canvas: float
    """This mast's fraction of the ship's sail area."""
    topmast_canvas: float
    """The fraction of this mast's sail area that is lost with its topmast."""


@frozen(cache_hash=True)
class ShipClass:
    """The dimensions, guns and performance of a ship class, as effective values."""

    key: str
    """The identifier in links and set-ups, such as "seventy-four"."""
    name: str
    """The name for use in a sentence, such as "the Seventy-four"."""
    rig: str
    """The key of its rig and polar: `square`, `cutter` or `brigantine`."""
    masts: int = field(repr=False)
    length_m: float = field(repr=False)
    """On the gundeck."""
    beam_m: float = field(repr=False)
    draught_m: float = field(repr=False)
    side_height_m: float = field(repr=False)
    """From the water to the top of the hull's hitbox: about the rail amidships."""
    mast_height_m: float = field(repr=False)
    """From the water to the main truck."""
    burthen_tons: float = field(repr=False)
    complement: int
    best_speed_kn: float
    no_go_deg: float = field(repr=False)
    guns: tuple[GunMount, ...] = field(repr=False)
    """The port battery and then the starboard, each from bow to stern."""
    _spars: Mapping[str, float] = field(repr=False, hash=False)
    mast_plan: tuple[MastPlan, ...] = field(repr=False)
    """The masts, from bow to stern."""
    fore_and_aft_groups: tuple[str, ...] = field(repr=False)
    """The sail groups, `fore` or `main`, that are trimmed by sheets. The others are square-rigged."""
    chase_ports: tuple[ChasePort, ...] = field(default=(), repr=False)
    """The bow ports and then the stern ports. The launch rules have none."""

    @property
    def spars(self) -> Mapping[str, float]:
        """The rig's proportions from `spars.json`. They affect rendering only."""
        return MappingProxyType(self._spars)

    @property
    def label(self) -> str:
        """`name` without its article, such as "Seventy-four"."""
        return self.name.removeprefix("the ")

    @property
    def gun_count(self) -> int:
        return len(self.guns)

    @property
    def broadside_lb(self) -> float:
        """The total shot weight of one battery."""
        return sum(gun.pounds for gun in self.guns if gun.battery == "starboard")


@frozen
class LineTally:
    """One side's totals of ships, guns and broadside weight."""

    ships: int
    guns: int
    broadside_lb: float
