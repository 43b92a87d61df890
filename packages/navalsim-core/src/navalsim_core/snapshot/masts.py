"""Mast and spar state in a snapshot."""

from functools import lru_cache
from typing import Any

import numpy as np
from attrs import field, frozen

from navalsim_core.rules.ship_class import ShipClass
from navalsim_core.sim import enums
from navalsim_core.sim import state as states
from navalsim_core.sim.rigging.masts import get_spar_strength
from navalsim_core.sim.runtime.structs import get_dtype


@frozen
class Spar:
    """A lower mast, or a topmast together with the spars above it."""

    soundness: float
    """The fraction of its strength that remains after hits and rigging damage, 0 to 1."""
    strained: bool
    """True if it is standing but too weak to carry full sail."""
    fell_at_s: float | None
    fell_to: str | None
    """`port` or `starboard`."""
    wreck: float
    """The fraction of its wreckage not yet cut away. It is 0 for a topmast that fell with its lower mast."""
    cleared_at_s: float | None
    """The time at which its wreckage was cut away."""


@frozen
class Mast:
    """The current state of one mast. `particulars.mast_plan` has its position and size at the same index."""

    name: str
    """`fore`, `main` or `mizzen`."""
    standing: float
    """The fraction of its height above the rail that remains: 1 if intact, near 0 for a stump."""
    lower: Spar = field(repr=False)
    topmast: Spar = field(repr=False)


@lru_cache(maxsize=512)
def read_masts(
    particulars: ShipClass, mast_bytes: bytes, strain_limit: float
) -> tuple[tuple[Mast, ...], float]:
    """Decode `mast_bytes`, and return the masts and the fraction of the ship's canvas still standing."""
    masts, fallen_canvas, rail_m = [], 0.0, particulars.side_height_m
    rows = np.frombuffer(mast_bytes, get_dtype(states.Mast)).view(np.recarray)
    for plan, mast in zip(particulars.mast_plan, rows, strict=False):
        lower, topmast = (
            _read_spar(mast, spar_index, strain_limit) for spar_index in (enums.LOWER, enums.TOPMAST)
        )
        head_m = plan.stump_m if lower.fell_to else plan.cap_m if topmast.fell_to else plan.truck_m
        masts.append(Mast(plan.name, (head_m - rail_m) / (plan.truck_m - rail_m), lower, topmast))
        fallen_canvas += plan.canvas * (
            1.0 if lower.fell_to else plan.topmast_canvas if topmast.fell_to else 0.0
        )
    return tuple(masts), max(0.0, round(1.0 - fallen_canvas, 9))


def _read_spar(mast: Any, spar_index: int, strain_limit: float) -> Spar:
    _, fell_step, side, wreck, cleared_step = mast.spars[spar_index].item()
    strength = 0.0 if fell_step else max(0.0, float(get_spar_strength(mast, spar_index)))
    return Spar(
        soundness=strength,
        strained=not fell_step and strength <= strain_limit,
        fell_at_s=fell_step / enums.STEPS_PER_S if fell_step else None,
        fell_to=enums.BATTERIES[side] if fell_step else None,
        wreck=wreck,
        cleared_at_s=cleared_step / enums.STEPS_PER_S if cleared_step else None,
    )
