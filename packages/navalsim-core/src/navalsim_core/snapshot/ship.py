"""Ship state in a snapshot. Classes rebuilt every step use `slots=False`, which is faster to initialize."""

from attrs import field, frozen

from navalsim_core.rules.ship_class import ShipClass
from navalsim_core.snapshot.chasers import Chasers
from navalsim_core.snapshot.masts import Mast, Spar


@frozen
class Tally:
    """Counts of a ship's shots by outcome. Shots that are neither misses nor hits are still in flight."""

    shots: int
    misses: int
    hull_hits: int
    rig_hits: int


@frozen(slots=False)
class Yards:
    """One sail group. On a cutter `fore` is the jib, and on a cutter or a brigantine `main` is the boom.

    Positive angles suit wind from starboard. Yards are square at 0, and a positive angle puts the
    starboard yardarm forward. A boom is amidships at 0, and a positive angle swings it out to port.
    Seen from above, then, positive is anticlockwise for yards and clockwise for a boom.
    """

    angle_deg: float
    """The current angle of the spar."""
    ordered_deg: float
    limit_deg: float
    pressure: float
    """Normalized wind pressure on the sail: 1 full, 0 edge-on, -1 flat aback."""
    aback: bool
    """True if set sail is pushing the ship astern."""


@frozen
class Station:
    """Crew counts at the sails or at one battery."""

    present: int
    coming: int
    needed: int
    starved: bool
    """True if `present` plus `coming` is less than `needed` while the station is manned."""
    arrival: float = field(repr=False)
    """Progress toward the next man's arrival, 0 to 1."""


@frozen(slots=False)
class Battery:
    """The guns on one side of a ship."""

    order: str
    """`stand-down`, `load` or `fire-at-will`."""
    status: str
    """Why it is not firing: `stood-down`, `clearing`, `loading`, `not-bearing`, `out-of-range`,
    `fouled`, or `ready` when loaded guns bear. The Extended rules add `poor-shot`, when its guns bear but
    wait for better, and `masked`, when wreck covers all that are loaded."""
    manned: bool
    crew: Station
    guns: int
    loaded: int
    bearing: int
    """The number of loaded guns that bear on an enemy."""
    load: float
    """The mean loading progress of its guns, 0 to 1."""
    shot: str
    """The ordered shot type. `Snapshot.guns` has the type loaded in each gun."""
    masked: int
    """The number of guns that wreckage prevents from firing."""
    ports_shut: bool
    """True if heel and waves have shut its lower-deck gunports. Guns on other decks still fire."""

    @property
    def awaiting_better_shot(self) -> bool:
        """True if `status` is `poor-shot` and at least half of its guns are loaded."""
        return self.status == "poor-shot" and 2 * self.loaded >= self.guns


@frozen
class Boarding:
    """One ship's grappling and boarding state."""

    ordered: bool
    """True if it is ordered to grapple and board when possible."""
    party: Station
    """The men who have left their stations to board, or to repel boarders."""
    gain: float
    """Melee progress: 1 when it has captured the enemy's deck, and -1 when it has lost its own."""
    grappled_at_s: float | None
    """The time at which it was last lashed to a ship."""
    ready_at_s: float
    """The earliest time at which it can throw grapnels again."""
    grapple_m: float
    """The maximum gap between hulls for grappling. It is 0 under the launch rules."""
    grapple_kn: float
    """The maximum relative speed for grappling."""
    men_away: int
    """The number of its men serving as prize crews."""
    prize_crew: int
    """The number of its captor's men aboard it."""
    taken_at_s: float | None
    gain_before: float
    """The previous value of `gain`, which updates once a second. It is retained when the ships separate."""


@frozen(slots=False)
class Ship:
    """The state of one ship at one step."""

    index: int
    """Its index in `Setup.ships`, which identifies it in commands and events."""
    name: str
    """A placeholder, numbered within its side: "Frigate 2"."""
    ship_class: str
    side: str
    commander: str
    """`player`, `npc` or `none`."""
    status: str = field(repr=False)
    """`under-command`, `in-squadron` or `unattended`."""
    particulars: ShipClass = field(repr=False)
    """Its class, with this ship's own modifiers applied."""

    x_m: float
    y_m: float
    heading_deg: float
    speed_kn: float
    """Speed through the water along the keel, negative with sternway."""
    leeway_deg: float = field(repr=False)
    """The angle between keel and course, positive when it slides to starboard."""
    turn_deg_s: float = field(repr=False)
    helm: float = field(repr=False)
    """The ordered helm position, -1 to 1."""
    rudder_deg: float = field(repr=False)
    """Positive turns the bow to starboard when going ahead."""
    rudder_limit_deg: float = field(repr=False)
    wind_angle_deg: float = field(repr=False)
    """The true wind off the bow, positive from starboard."""
    apparent_wind_deg: float = field(repr=False)
    apparent_wind_kn: float = field(repr=False)
    no_go_deg: float = field(repr=False)
    """The smallest angle to the wind at which it can sail."""
    in_irons: bool = field(repr=False)
    """True if it is in the no-go zone with sail set and almost no headway."""

    sail: str = field(repr=False)
    """The level ordered: `none`, `topsails` or `full`."""
    canvas: float = field(repr=False)
    """The current sail level, continuous from 0 (furled) through 1 (topsails) to 2 (full)."""
    aloft: float = field(repr=False)
    """The topmen's climbing progress, 0 to 1. `canvas` changes only at 1."""
    auto_trim: bool = field(repr=False)
    fore: Yards = field(repr=False)
    main: Yards = field(repr=False)
    sail_holes: int = field(repr=False)
    drive: float = field(repr=False)
    """The fraction of its sail drive that remains after rig damage."""

    sail_crew: Station = field(repr=False)
    port: Battery = field(repr=False)
    starboard: Battery = field(repr=False)
    off_station: int = field(repr=False)
    """The number of men neither at a station nor moving to one."""
    men_moving: int = field(repr=False)
    """The number of men moving to a station."""
    complement: int = field(repr=False)
    casualties: int
    morale: float = field(repr=False)
    """Starts at 1. The ship strikes at 0."""
    struck: bool
    struck_at_s: float | None = field(repr=False)
    tally: Tally = field(repr=False)

    target: int | None = field(repr=False)
    """The index of its captain's target, or None if it has no captain."""
    signal: str | None = field(repr=False)
    """The signal it is obeying, if it is in a squadron and has answered one."""
    answered: bool = field(repr=False)
    """True if it has answered the current signal."""
    place: int = field(repr=False)
    """Its slot in the last formation ordered, from 1 next to the flagship, or 0 if it has none."""
    grade: str = field(repr=False)
    """The grade of its built-in captain, used whenever `commander` is `npc`."""
    officers: tuple[str, ...] = field(repr=False)
    masts: tuple[Mast, ...] = field(repr=False)
    """Ordered from bow to stern. Under the launch rules they never fall."""
    canvas_standing: float = field(repr=False)
    """The fraction of its canvas not lost with fallen masts."""
    grappled_to: int | None = field(repr=False)
    prize_of: str | None = field(repr=False)
    """The side that captured it, or None. A prize counts as struck, and keeps its own `side`."""
    boarding: Boarding = field(repr=False)
    staysails_ordered: bool = field(repr=False)
    staysails: float = field(repr=False)
    """0 furled, 1 set."""
    wind_kn: float = field(repr=False)
    """The true wind speed at its position, including gusts, and reduced by `blanketed`."""
    blanketed: float = field(repr=False)
    """The fraction of its wind that another ship blocks."""
    heel_deg: float = field(repr=False)
    """Positive to starboard. It is 0 under the launch rules, where heel is only a visual effect."""
    carry_kn: float | None = field(repr=False)
    """The maximum mean wind speed for carrying more than topsails, or None if there is no limit."""
    overpressed: float = field(repr=False)
    """Rises while it carries more than topsails in a wind above `carry_kn`. At 1 a topmast falls."""
    officer_names: tuple[str, ...] = field(repr=False)
    """The display names of its `officers`."""
    chase_order: str = field(default="with-batteries", repr=False)
    """The chase guns' order, one of `CHASE_ORDERS`."""
    bow_chasers: Chasers = field(default=Chasers(), repr=False)
    stern_chasers: Chasers = field(default=Chasers(), repr=False)

    @property
    def active(self) -> bool:
        """True if it still takes part in the battle: it obeys commands, and its enemies target it."""
        return not self.struck

    def is_enemy_of(self, other: Ship) -> bool:
        """Return True if it and `other` are on opposing sides, whether or not they are `active`."""
        return self.side != other.side

    def is_ally_of(self, other: Ship) -> bool:
        """Return True if this ship and `other` are on the same side, even if either is not `active`."""
        return self.side == other.side

    @property
    def fit_count(self) -> int:
        """The number of its men who are neither casualties nor away in prizes."""
        return self.complement - self.casualties - self.boarding.men_away

    @property
    def batteries(self) -> tuple[Battery, Battery]:
        """`port` and `starboard`, indexed as in `Guns.battery`."""
        return self.port, self.starboard

    @property
    def spars(self) -> tuple[Spar, ...]:
        """The lower mast and the topmast of each of `masts`."""
        return tuple(spar for mast in self.masts for spar in (mast.lower, mast.topmast))

    @property
    def dismasted(self) -> bool:
        """True if it has lost a lower mast."""
        return any(mast.lower.fell_to for mast in self.masts)

    @property
    def length_m(self) -> float:
        return self.particulars.length_m

    @property
    def beam_m(self) -> float:
        return self.particulars.beam_m
