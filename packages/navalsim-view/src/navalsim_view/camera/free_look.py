"""The player's mouse-driven orbit and zoom of the chase camera."""

import math

from attrs import evolve, frozen

ELEVATION_DEG = 16.0
"""Default elevation of the chase camera. With `FOV_DEG`, the horizon is a fifth of the way down."""
ELEVATION_RANGE_DEG = (-8.0, 80.0)
_ZOOM_RANGE = (0.3, 5.0)
_ZOOM_PER_CLICK = 0.88
_DRAG_DEG_PER_PIXEL = 0.25
_RECENTRE_S = 0.35


@frozen
class FreeLookOffset:
    """The player's offset from the default chase camera. The default value is no offset."""

    yaw_deg: float = 0.0
    """Positive looks to starboard."""
    pitch_deg: float = 0.0
    """Positive looks down from higher up."""
    zoom: float = 1.0
    """Multiplies the distance."""

    def apply_drag(self, dx: float, dy: float) -> FreeLookOffset:
        """Return the offset after the mouse moves `dx` pixels right and `dy` pixels down."""
        min_deg, max_deg = (limit - ELEVATION_DEG for limit in ELEVATION_RANGE_DEG)
        return evolve(
            self,
            yaw_deg=(self.yaw_deg + dx * _DRAG_DEG_PER_PIXEL + 180) % 360 - 180,
            pitch_deg=min(max(self.pitch_deg + dy * _DRAG_DEG_PER_PIXEL, min_deg), max_deg),
        )

    def apply_zoom(self, clicks: float) -> FreeLookOffset:
        """Return the offset after `clicks` of the mouse wheel. Positive zooms in."""
        min_zoom, max_zoom = _ZOOM_RANGE
        return evolve(self, zoom=min(max(self.zoom * _ZOOM_PER_CLICK**clicks, min_zoom), max_zoom))

    def recentre(self, real_seconds: float) -> FreeLookOffset:
        """Return the offset after yaw and pitch decay toward zero for `real_seconds`. Zoom is unchanged."""
        decay = math.exp(-real_seconds / _RECENTRE_S)
        if math.hypot(self.yaw_deg, self.pitch_deg) * decay < 0.01:
            return FreeLookOffset(zoom=self.zoom)
        return evolve(self, yaw_deg=self.yaw_deg * decay, pitch_deg=self.pitch_deg * decay)
