"""The inputs that fully determine the 3D view of one frame: state, camera and overlays."""

from typing import NamedTuple

from navalsim_core import Snapshot
from navalsim_view.camera.camera import Camera
from navalsim_view.interpolation.state import InterpolatedState


class RangeRings(NamedTuple):
    """A ship's gun ranges, drawn on the water."""

    ranges_m: tuple[tuple[float, float], tuple[float, float]]
    """The (close, effective) ranges of the port and starboard batteries, for the ordered shot type."""
    arc_deg: float
    """The guns' traverse limit on either side of the beam."""
    readiness: tuple[float, float]
    """Port and starboard: 0 stood down and empty, 0.5 loading, 1 loaded."""


def get_range_rings(snapshot: Snapshot, ship_index: int) -> RangeRings | None:
    ship = snapshot.ships[ship_index]
    if not ship.active or not ship.particulars.guns:
        return None
    left, right = (snapshot.reach(ship_index, battery.shot) for battery in ship.batteries)
    ranges_m = (left.close_m, left.worthwhile_m), (right.close_m, right.worthwhile_m)
    port, starboard = (max(battery.load, 0.5 * battery.manned) for battery in ship.batteries)
    return RangeRings(ranges_m, left.arc_deg, (port, starboard))


class Overlays(NamedTuple):
    """Visual aids for the player. The default value draws none, as in videos."""

    ship_index: int | None = None
    """The player's ship."""
    target_index: int | None = None
    """The sails of this ship and the player's fade where one occludes the other."""
    rings: RangeRings | None = None
    previous_target_index: int | None = None
    target_blend: float = 1.0
    """Cross-fade of the occlusion fade from the previous target (0) to the current one (1)."""


NO_OVERLAYS = Overlays()


class FrameInput(NamedTuple):
    state: InterpolatedState
    camera: Camera
    overlays: Overlays = NO_OVERLAYS
