"""Animation timing of broken spars: falling, trailing alongside and drifting. Values were tuned visually."""

import math
from typing import NamedTuple

from navalsim_core import Ship

SINK_DURATION_S = 26.0
"""Time from being cut away until the spar is invisible."""


class SparFall(NamedTuple):
    """A broken lower mast or topmast. A topmast that falls with its lower mast has no separate entry."""

    mast_index: int
    is_topmast: bool
    with_topmast: bool
    """True if the topmast was still attached when the lower mast broke."""
    side: float
    """1 to starboard and -1 to port."""
    along_m: float
    break_m: float
    """The height at which it broke."""
    length_m: float
    """Length from the break to the cap or truck."""
    fell_at_s: float
    duration_s: float
    """Time from the break until the spar hits the water."""
    cleared_at_s: float
    """When the wreck was cut away; infinite while it is still attached."""
    sail_fraction: float
    """The fraction of the ship's sail area lost with this spar."""

    @property
    def lands_at_s(self) -> float:
        return self.fell_at_s + self.duration_s

    @property
    def adrift_at_s(self) -> float:
        """When the spar starts to drift: once it has both landed and been cut away."""
        return max(self.cleared_at_s, self.lands_at_s)

    def get_progress(self, time_s: float) -> float:
        """Return the fall's linear progress at `time_s`, from 0 at the break to 1 on landing."""
        return min(max((time_s - self.fell_at_s) / self.duration_s, 0.0), 1.0)


def get_spar_falls(ship: Ship) -> list[SparFall]:
    """Return the broken spars of `ship`, each lower mast before its topmast."""
    falls: list[SparFall] = []
    for mast_index, (mast, plan) in enumerate(zip(ship.masts, ship.particulars.mast_plan, strict=True)):
        together = mast.lower.fell_at_s == mast.topmast.fell_at_s
        for spar, is_topmast in ((mast.lower, False), (mast.topmast, True)):
            if spar.fell_at_s is None or (is_topmast and together):
                continue
            head_m = plan.truck_m if is_topmast or together else plan.cap_m
            break_m = plan.cap_m if is_topmast else plan.stump_m
            fraction = plan.topmast_canvas if is_topmast else 1.0 if together else 1 - plan.topmast_canvas
            fall = SparFall(
                mast_index=mast_index,
                is_topmast=is_topmast,
                with_topmast=together,
                side=1.0 if spar.fell_to == "starboard" else -1.0,
                along_m=plan.along_m,
                break_m=break_m,
                length_m=head_m - break_m,
                fell_at_s=spar.fell_at_s,
                duration_s=1.2 + 0.42 * math.sqrt(abs(head_m)),
                cleared_at_s=math.inf if spar.cleared_at_s is None else spar.cleared_at_s,
                sail_fraction=fraction * plan.canvas,
            )
            falls.append(fall)
    return falls


def compute_wreck_heel(falls: list[SparFall], time_s: float) -> tuple[float, float]:
    """Return the fraction of sail area still standing, and the list to starboard in degrees from `falls`."""
    sail_fraction, list_deg = 1.0, 0.0
    for fall in falls:
        sail_fraction -= fall.sail_fraction * fall.get_progress(time_s) ** 2
        if (landed_s := time_s - fall.lands_at_s + 0.5) > 0:
            lurch = 1 - math.exp(-0.35 * landed_s) * (
                math.cos(1.3 * landed_s) - 1.5 * math.sin(1.3 * landed_s)
            )
            attachment = math.exp(-max(time_s - fall.adrift_at_s, 0) / 2)
            list_deg += 4.0 * fall.side * fall.sail_fraction * lurch * attachment
    return sail_fraction, list_deg
