"""Stats for crew size, work rates, morale and signalling."""

from typing import Annotated

from navalsim_core.sim.runtime.structs import DigestKey, Struct
from navalsim_core.sim.stats.declaration import stat

_CREW_MOVEMENT_LEVER = "time_scales.crew_movement"
_SAIL_HANDLING_LEVER = "time_scales.sail_handling"


class CrewStats(Struct):
    complement: int = stat(2, 5000, "Initial crew count.")
    work_rate: float = stat(0.05, 10, "Reload and sail handling rate multiplier, at full morale.")
    topsails_hands: float = stat(0.01, 1, "Fraction of the complement needed for topsails.")
    full_sail_hands: float = stat(0.01, 1, "Fraction of the complement needed for full sail.")
    kept_hands: float = stat(0.05, 0.5, "Fraction of the sail crew that the guns cannot take.")
    clear_for_action_s: float = stat(
        0.05, 7200, "Time to man a stood-down battery.", lever=_CREW_MOVEMENT_LEVER
    )
    muster_s: float = stat(0.05, 7200, "Time to man the sails.", lever=_CREW_MOVEMENT_LEVER)
    pass_order_s: float = stat(0.05, 10, "Delay before a gun order reaches the crews.")
    go_aloft_s: float = stat(0.05, 7200, "Climbing delay before canvas moves.", lever=_SAIL_HANDLING_LEVER)
    make_sail_s: float = stat(0.05, 7200, "Time to set one sail level.", lever=_SAIL_HANDLING_LEVER)
    take_in_sail_s: float = stat(0.05, 7200, "Time to take in one sail level.", lever=_SAIL_HANDLING_LEVER)

    aim_share: float = stat(0.05, 1, "Central fraction of an enemy's length that guns aim at.")
    aim_height_share: float = stat(0, 3, "Aim height, as a fraction of the enemy's side height.")
    clearance_deg: float = stat(0, 20, "Minimum angle between the line of fire and an ally.")

    breaking_loss: float = stat(
        0.001, 10, "Casualty fraction at which morale reaches 0.", lever="breaking_point.losses"
    )
    breaking_spread: float = stat(
        0,
        0.9,
        "Maximum seeded offset to `breaking_loss`, as a fraction of it.",
        lever="breaking_point.spread",
        neutral=0,
    )
    lull_s: float = stat(
        1, 100_000, "Time without a hull hit before morale recovers.", lever="time_scales.reload"
    )
    recovery_per_s: float = stat(0, 1, "Morale recovered per second.", lever="breaking_point.recovery")
    recoverable_share: float = stat(0, 0.95, "Fraction of lost morale that can be recovered.")
    shaken_work_share: float = stat(0.05, 1, "Work rate multiplier at zero morale.")

    rake_shock: float = stat(0, 10, "Extra fraction of morale lost to a raking hit.", neutral=0)
    unanswered_shock: float = stat(
        0, 10, "Extra fraction of morale lost when unable to return fire.", neutral=0
    )
    mast_shock: float = stat(0, 5, "Morale lost if all canvas falls.", neutral=0)
    repulse_shock: float = stat(0, 1, "Morale lost when boarders are repelled.", neutral=0)
    despair_per_s: float = stat(
        0,
        1,
        "Morale lost per second with half the canvas or more fallen, while enemies remain.",
        lever="breaking_point.recovery",
        neutral=0,
    )

    answer_s: float = stat(0, 600, "Time to answer a signal at zero distance.")
    answer_s_per_km: float = stat(0, 600, "Extra answering time per km from the flagship.")
    admiral: int = stat(0, 1, "1 if the ship can be flagship of a side with no player.", neutral=0)
    target_signal: int = stat(0, 1, "1 if the ship can signal engage-target as flagship.", neutral=0)

    # Values before rig damage and morale loss. Only `apply_damage_modifiers` reads these.
    undamaged_drive: Annotated[float, DigestKey("fresh_drive")]
    undamaged_work_rate: Annotated[float, DigestKey("fresh_work_rate")]
