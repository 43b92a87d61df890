"""The listener's position and heading, and the ambience levels at that position."""

import math
from typing import NamedTuple, Self

from navalsim_core import Ship, Snapshot
from navalsim_view.audio import propagation
from navalsim_view.audio.messages import AmbienceLevels
from navalsim_view.camera.camera import Point
from navalsim_view.camera.frame_input import FrameInput
from navalsim_view.interpolation.swell import BREEZE_SEA_M

# All tuning guesses.
_HEIGHT_ABOVE_RAIL_M = 2
_PAN_SOFTENING_M = 8
"""Sources much nearer than this are panned to the centre."""
_FRESH_BREEZE_KN = 20
_REFERENCE_SPEED_KN = 9
_MAX_LEVEL, _MAX_WIND_LEVEL = 1.6, 2.8
_DRAWING_PRESSURE = 0.3
"""The sail pressure above which a sail makes no shivering sound."""


class ListenerPose(NamedTuple):
    """Located on the deck of `ship_index`, or at the camera if that is None. Faces the camera's direction."""

    position: Point
    facing_deg: float
    ship_index: int | None

    @classmethod
    def from_frame(cls, frame: FrameInput) -> Self:
        camera_position, target, ship_index = (
            frame.camera.position,
            frame.camera.target,
            frame.overlays.ship_index,
        )
        facing_deg = math.degrees(math.atan2(target[0] - camera_position[0], target[1] - camera_position[1]))
        if ship_index is None:
            return cls(camera_position, facing_deg, None)
        ship = frame.state.snapshot.ships[ship_index]
        return cls(
            (ship.x_m, ship.y_m, ship.particulars.side_height_m + _HEIGHT_ABOVE_RAIL_M),
            facing_deg,
            ship_index,
        )

    def compute_distance_m(self, position: Point) -> float:
        return math.dist(position, self.position)

    def compute_pan(self, position: Point) -> float:
        facing = math.radians(self.facing_deg)
        right_m = (position[0] - self.position[0]) * math.cos(facing) - (
            position[1] - self.position[1]
        ) * math.sin(facing)
        return right_m / math.hypot(self.compute_distance_m(position), _PAN_SOFTENING_M)

    def compute_ambience(self, snapshot: Snapshot) -> AmbienceLevels:
        """Return ambience levels. Wash and shiver come from the listener's ship, or else the nearest ship."""
        wind = snapshot.wind
        if self.ship_index is None:
            ship = min(snapshot.ships, key=lambda ship: self.compute_distance_m((ship.x_m, ship.y_m, 0)))
            ship_gain = propagation.compute_distance_gain(self.compute_distance_m((ship.x_m, ship.y_m, 0)))
            from_deg, wind_kn = wind.from_deg, wind.speed_kn
            if wind.gust_share:
                from_deg, wind_kn = map(float, snapshot.wind_at(*self.position[:2]))
        else:
            ship, ship_gain = snapshot.ships[self.ship_index], 1.0
            from_deg, wind_kn = ship.heading_deg + ship.apparent_wind_deg, ship.apparent_wind_kn
        return AmbienceLevels(
            sea=math.sqrt(wind.sea_m / BREEZE_SEA_M),
            wind=min(wind_kn / _FRESH_BREEZE_KN, _MAX_WIND_LEVEL),
            wash=ship_gain * min(abs(ship.speed_kn) / _REFERENCE_SPEED_KN, _MAX_LEVEL) ** 1.5,
            shiver=ship_gain
            * _compute_shiver_level(ship)
            * min(ship.apparent_wind_kn / _FRESH_BREEZE_KN, _MAX_LEVEL),
            wind_pan=0.6 * math.sin(math.radians(from_deg - self.facing_deg)),
            gusty=wind.gust_share > 0,
        )


def _compute_shiver_level(ship: Ship) -> float:
    slack = [max(1 - abs(yards.pressure) / _DRAWING_PRESSURE, 0) for yards in (ship.fore, ship.main)]
    return math.sqrt(ship.canvas / 2) * sum(slack) / 2
