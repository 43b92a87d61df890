"""Selects the broadside guns that serve as chase guns, and positions their ports."""

from collections.abc import Sequence

from navalsim_core.rules.ship_class import ChasePort, GunMount
from navalsim_core.sim.enums import BOW, CHASE_ENDS
from navalsim_core.sim.runtime.structs import StructArray

# Tuning guesses.
_ALONG_FRACTIONS = (0.48, -0.5)  # of the length, by end
_ACROSS_FRACTIONS = (0.15, 0.26)  # of the beam, for the first and second port on one side of a deck


def fill_chase_ports(stats: StructArray, guns: Sequence[GunMount]) -> None:
    """Fill `chase_ports` of the ship `stats` from `guns`. Lower-deck guns are too heavy to shift."""
    available = [index for index, gun in enumerate(guns) if gun.deck != "lower"]
    for end, (name, ports) in enumerate(zip(CHASE_ENDS, stats["chase_ports"], strict=True)):
        available.sort(key=lambda index: _rank_gun(guns[index], end))
        count = stats[f"{name}_chasers"] if stats[f"{name}_arc_deg"] else 0
        selected, available = available[:count], available[count:]
        ports["gun_count"], ports["along_m"] = len(selected), _ALONG_FRACTIONS[end] * stats["length_m"]
        for field in ("arc_deg", "scatter", "reload"):
            ports[field] = stats[f"{name}_{field}"]
        positions = [(guns[index].height_m, guns[index].battery) for index in selected]
        for port_index, position in enumerate(positions):
            rank = min(positions[:port_index].count(position), len(_ACROSS_FRACTIONS) - 1)
            sign = 1 if position[1] == "starboard" else -1
            ports["gun_offsets"][port_index] = selected[port_index]
            ports["across_m"][port_index] = sign * _ACROSS_FRACTIONS[rank] * stats["beam_m"]


def read_chase_ports(stats: StructArray) -> tuple[ChasePort, ...]:
    """Return the public form of `chase_ports` of the ship `stats`."""
    return tuple(
        ChasePort(name, int(gun_index), float(ports["along_m"]), float(across_m), float(ports["arc_deg"]))
        for name, ports in zip(CHASE_ENDS, stats["chase_ports"], strict=True)
        for gun_index, across_m in zip(
            ports["gun_offsets"][: ports["gun_count"]], ports["across_m"], strict=False
        )
    )


def _rank_gun(gun: GunMount, end: int) -> tuple[float, ...]:
    """Return a sort key: for the bow, the highest and foremost long guns first; else the aftermost."""
    if end == BOW:
        return gun.along_m < 0, gun.kind != "long", -gun.height_m, -gun.along_m
    return gun.along_m, -gun.height_m
