"""Deck, rail and gun port positions, derived from a class's gun mounts.

Heights are midship values; `HullSurface` adds the sheer.
"""

import numpy as np
from attrs import frozen
from numpy.typing import ArrayLike, NDArray

from navalsim_core import GunMount, ShipClass

FULL_DECKS = ("lower", "middle", "upper")
HEADROOM_M = 2.0


@frozen
class GunPort:
    gun: GunMount
    width_m: float
    floor_m: float
    has_lid: bool
    """False on a quarterdeck or forecastle."""
    exposed: bool
    """True if there is no deck above, so the port is see-through and the carriage is visible."""

    @property
    def height_m(self) -> float:
        return 0.9 * self.width_m

    @property
    def outward(self) -> float:
        """1 to starboard, -1 to port."""
        return 1.0 if self.gun.battery == "starboard" else -1.0


@frozen
class Decks:
    """A hull's deck heights and the breaks between decks. A flush-decked hull has a single height."""

    length_m: float
    batteries_m: tuple[float, ...]
    """The muzzle height of each full-length deck, lowest first."""
    waist_m: float
    quarterdeck_m: float
    """Also the height of the forecastle and gangways."""
    poop_m: float
    bulwark_m: float
    ports: tuple[GunPort, ...]
    """In the order of the class's guns."""

    @classmethod
    def from_class(cls, particulars: ShipClass) -> Decks:
        heights: dict[str, list[float]] = {}
        for gun in particulars.guns:
            heights.setdefault(gun.deck, []).append(gun.height_m)
        muzzles = {deck: float(np.median(values)) for deck, values in heights.items()}
        batteries = sorted(muzzles[deck] for deck in FULL_DECKS if deck in muzzles)
        castles = [height for deck, height in muzzles.items() if deck not in FULL_DECKS]
        if not batteries:
            batteries, castles = [min(castles, default=0.7 * particulars.side_height_m)], []

        carriage_m = float(np.clip(0.06 * particulars.beam_m, 0.45, 0.7))
        waist = batteries[-1] - carriage_m
        quarterdeck = max(max(castles) - carriage_m, waist + 1.0) if castles else waist
        poop = quarterdeck + HEADROOM_M if castles and len(batteries) > 1 else quarterdeck
        ports = tuple(
            GunPort(
                gun,
                width_m=min(0.55 + 0.016 * gun.pounds, 1.05, 1.6 * carriage_m),
                floor_m=gun.height_m - carriage_m,
                has_lid=gun.deck in FULL_DECKS,
                exposed=gun.height_m > quarterdeck
                and (poop == quarterdeck or gun.along_m > -0.28 * particulars.length_m),
            )
            for gun in particulars.guns
        )
        return cls(particulars.length_m, tuple(batteries), waist, quarterdeck, poop, 2.1 * carriage_m, ports)

    @property
    def flush(self) -> bool:
        return self.quarterdeck_m == self.waist_m

    @property
    def has_poop(self) -> bool:
        return self.poop_m > self.quarterdeck_m

    @property
    def poop_break_m(self) -> float:
        return -0.28 * self.length_m

    @property
    def quarterdeck_break_m(self) -> float:
        return -0.02 * self.length_m

    @property
    def forecastle_break_m(self) -> float:
        return 0.26 * self.length_m

    @property
    def steps_m(self) -> list[float]:
        """The y coordinates of the start and end of each step in the rail, from aft."""
        poop, aft, fore = self.poop_break_m, self.quarterdeck_break_m, self.forecastle_break_m
        step = 0.02 * self.length_m
        return [poop, poop + step, aft, aft + step, fore - step, fore]

    def get_floor_m(self, y: float) -> float:
        """Return the height of the topmost deck on the centre line at `y`."""
        if y < self.poop_break_m:
            return self.poop_m
        in_waist = self.quarterdeck_break_m < y < self.forecastle_break_m
        return self.waist_m if in_waist else self.quarterdeck_m

    def get_rail_m(self, y: ArrayLike) -> NDArray[np.float64]:
        """Return the rail height at `y`. The rail steps down toward the waist."""
        high = self.quarterdeck_m + self.bulwark_m
        low = high if self.flush else self.quarterdeck_m + 0.3
        stern = max(high, self.poop_m + 0.55)
        return np.asarray(np.interp(np.asarray(y, float), self.steps_m, [stern, high, high, low, low, high]))
