"""The shipyard's orbit camera, which frames the ships in the page's viewport."""

import math

import numpy as np
from attrs import define

from navalsim_view.camera.camera import Camera
from navalsim_view.camera.collision import clamp_height
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.ui.draw.rect import Rect

_ZOOM_LIMITS = (0.6, 5.0)
_PITCH_LIMITS_DEG = (1.5, 40.0)
_DISTANCE = 4.0
"""In multiples of the scene's size: far enough that two ships have nearly equal scale at any bearing."""
_WATERLINE = 0.35
"""The waterline's offset below the viewport's centre, in viewport heights, so that zoom targets the hull."""
_AHEAD, _ASTERN, _BOOM_ASTERN = 1.0, 0.68, 1.05
"""The extents of the spars from amidships, in hull lengths, including a small margin."""


@define
class Turntable:
    """An orbit camera that zooms by field of view, so that it never enters the rigging."""

    bearing_deg: float
    """The bearing of the camera, clockwise from the first ship's bow."""
    pitch_deg: float = 4.0
    zoom: float = 1.0

    def rotate(self, yaw_deg: float, pitch_deg: float = 0) -> None:
        self.bearing_deg = (self.bearing_deg + yaw_deg) % 360
        self.pitch_deg = float(np.clip(self.pitch_deg + pitch_deg, *_PITCH_LIMITS_DEG))

    def adjust_zoom(self, log2_factor: float) -> None:
        self.zoom = 2 ** float(np.clip(math.log2(self.zoom) + log2_factor, *np.log2(_ZOOM_LIMITS)))

    def compute_camera(self, state: InterpolatedState, viewport: Rect, bounds: Rect) -> Camera:
        """Return the camera for `state`. At zoom 1, every ship fits inside `viewport` from any bearing."""
        centre, radius_m = _compute_bounding_circle(state)
        mast_m = float(state.sizes_m[:, 3].max())
        points_per_m = self.zoom * min(viewport.width / (2 * radius_m), viewport.height / (1.3 * mast_m))
        distance_m = _DISTANCE * max(2 * radius_m, mast_m)
        bearing, pitch = math.radians(state.heading_deg[0] + self.bearing_deg), math.radians(self.pitch_deg)
        waterline = _WATERLINE * (1 - self.pitch_deg / 90)
        target = np.array([*centre, waterline * viewport.height / points_per_m])
        x, y = target[:2] + distance_m * math.cos(pitch) * np.array([math.sin(bearing), math.cos(bearing)])
        position = clamp_height(state, (x, y, distance_m * math.sin(pitch)))
        right, up, _ = Camera(position, target).axes
        offset_x, offset_y = np.subtract(viewport.centre, bounds.centre) / points_per_m
        fov_deg = 2 * math.degrees(math.atan(bounds.height / 2 / points_per_m / distance_m))
        return Camera(position, target - offset_x * right + offset_y * up, fov_deg)


def _compute_bounding_circle(state: InterpolatedState) -> tuple[tuple[float, float], float]:
    """Return the centre and radius of a circle that contains every ship, from jib-boom to spanker."""
    forward = 1j * np.exp(-1j * np.radians(state.heading_deg)) * state.sizes_m[:, 0]
    positions = state.x_m + 1j * state.y_m
    astern = [
        _BOOM_ASTERN if "main" in ship.particulars.fore_and_aft_groups else _ASTERN
        for ship in state.snapshot.ships
    ]
    ends = np.concatenate([positions + _AHEAD * forward, positions - forward * astern])
    distances = abs(ends[:, None] - ends)
    centre = ends[list(np.unravel_index(distances.argmax(), distances.shape))].mean()
    return (centre.real, centre.imag), float(abs(ends - centre).max())
