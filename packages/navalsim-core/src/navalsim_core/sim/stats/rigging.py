"""Stats for mast geometry, mast damage and wreck."""

from typing import Annotated

from navalsim_core.sim.runtime.structs import Array, Struct, Unhashed
from navalsim_core.sim.stats.declaration import stat

MAX_MASTS = 3


class MastStats(Struct):
    """Geometry of one mast. Two-element fields are indexed by spar (lower, topmast) or by yard group."""

    along_m: float
    arm_m: float  # lever arm forward of the centre of effort
    heads_m: Annotated[Array[float], 2]  # above the water: the lower mast's cap, and the truck
    stump_m: float
    diameters_m: Annotated[Array[float], 2]
    group_fractions: Annotated[Array[float], 2]  # fraction of each yard group on this mast
    canvas: float  # fraction of the ship's total canvas
    topmast_fraction: float  # fraction of this mast's canvas on the topmast


class RiggingStats(Struct):
    mast_frailty: float = stat(
        0,
        100,
        "Spar strength lost to a ball of the spar's diameter. At 0 masts have no hitbox.",
        lever="hit_effect.mast_damage",
        neutral=0,
    )
    rigging_frailty: float = stat(
        0,
        10,
        "Rigging strength that the nearest mast loses to a ball of its diameter.",
        lever="hit_effect.mast_damage",
        neutral=0,
    )
    mast_strain: float = stat(0, 0.95, "Minimum spar strength for full sail.", neutral=0)
    stay_loss: float = stat(0, 1, "Rigging damage to the neighbours of a falling mast.", neutral=0)
    fall_casualties: float = stat(0, 0.5, "Casualty fraction if all canvas falls.", neutral=0)
    wreck_drag: float = stat(0, 8, "Drag of all canvas as wreck, relative to the hull's.", neutral=0)
    wreck_span: float = stat(0, 1, "Fraction of the ship's length that a fallen mast masks.", neutral=0)
    clear_wreck_s: float = stat(
        0, 14_400, "Time to cut away a fallen mast.", lever="time_scales.sail_handling", neutral=0
    )

    mast_count: Unhashed[int]
    mast_table: Unhashed[Annotated[Array[MastStats], MAX_MASTS]]  # the foremost first
