"""The default third-person camera, above and behind the followed ship."""

import math

import numpy as np

from navalsim_view.camera.camera import Camera
from navalsim_view.camera.collision import clamp_height
from navalsim_view.camera.framing import FramingOffset, compute_framing, remap_clamped
from navalsim_view.camera.free_look import ELEVATION_DEG, ELEVATION_RANGE_DEG, FreeLookOffset
from navalsim_view.camera.targeting import select_target
from navalsim_view.interpolation.state import LENGTH, MAST_HEIGHT, InterpolatedState

_MIN_ASPECT = 4 / 3
"""Below this aspect ratio, the distance grows to keep the same horizontal coverage."""
_LAGS_S = np.linspace(0.5, 4.0, 8)
"""The camera faces the mean of the ship's headings at these delays, in battle time."""
_TRACK_SAMPLE_COUNT = 12
"""Enough track samples to cover the longest of `_LAGS_S`."""
_AIM_HEIGHT_BY_ZOOM = ((0.3, 1.0), (0.02, 0.36))
"""Ramp from zoom to look-at height, as a fraction of mast height. At full zoom it is on the hull."""
_MIN_DISTANCE_LENGTHS = 1.42
"""In ship lengths. Keeps the camera outside the spars, and the hull clear of the HUD instruments."""
_MAX_RISE_DEG, _RIG_CLEARANCE_M, _RISE_RANGE_M = 5.5, 32.0, (55.0, 110.0)
"""Extra elevation to clear a rig within `_RISE_RANGE_M`. The limit keeps the horizon in frame."""
_RISE_TILT_COMPENSATION = 0.6
"""The fraction of a rise that adds no downward tilt, so distant ships stay below the HUD instruments."""
_LEVEL_PULLBACK = 0.85
"""The fraction of a pullback that adds no height, so a target astern stays above the HUD instruments."""
_BOARDING_ZOOM, _BOARDING_PITCH_DEG, _BOARDING_AIM = 0.2, 11.0, 0.7
"""During boarding: the fraction of distance removed, the added pitch, and the look-at height factor."""
_EASING_S = 0.6
"""Time constant of the two cascaded low-pass filters that ease the framing in and out."""


class ChaseCamera:
    """Follows one ship, and orbits smoothly to keep that ship's target in frame."""

    def __init__(
        self, state: InterpolatedState, ship_index: int, look: FreeLookOffset, aspect: float = 16 / 9
    ) -> None:
        self.ship_index = ship_index
        self.target_index = select_target(state.snapshot, ship_index)
        self._target_snapshot = state.snapshot
        self._heading_cache: tuple[InterpolatedState | None, float] = None, 0.0
        self._first_stage = self._framing = self._compute_goal_framing(state, look, aspect)

    def advance(self, state: InterpolatedState, look: FreeLookOffset, aspect: float, seconds: float) -> None:
        if state.snapshot is not self._target_snapshot:
            self.target_index = select_target(state.snapshot, self.ship_index, self.target_index)
            self._target_snapshot = state.snapshot
        fraction = -math.expm1(-seconds / _EASING_S)
        self._first_stage = self._first_stage.lerp(self._compute_goal_framing(state, look, aspect), fraction)
        self._framing = self._framing.lerp(self._first_stage, fraction)

    def get_camera(self, state: InterpolatedState, look: FreeLookOffset, aspect: float = 16 / 9) -> Camera:
        swing_deg, pan_deg, pullback_m, boarding = self._framing
        # Zooming in takes priority over keeping the target in frame.
        pullback_m *= min(look.zoom, 1) ** 3
        base_m, min_m = self._get_base_distance_m(state, look, aspect), self._get_min_distance_m(state)
        distance_m = max(base_m * (1 - _BOARDING_ZOOM * boarding), min_m) + pullback_m
        bearing = math.radians(self._get_lagged_heading_deg(state) + swing_deg + look.yaw_deg)
        x, y = state.positions_m[self.ship_index].tolist()
        mast_m = state.sizes_m.item(self.ship_index, MAST_HEIGHT)
        z = remap_clamped(look.zoom, *_AIM_HEIGHT_BY_ZOOM) * mast_m * (1 - boarding * (1 - _BOARDING_AIM))
        rise_deg = self._compute_rise_deg(state, bearing, distance_m, z)
        pitch_deg = look.pitch_deg + rise_deg + _BOARDING_PITCH_DEG * boarding
        elevation = math.radians(min(ELEVATION_DEG + pitch_deg, ELEVATION_RANGE_DEG[1]))
        horizontal_m, sight_m = distance_m * math.cos(elevation), distance_m - _LEVEL_PULLBACK * pullback_m
        position = (
            x - horizontal_m * math.sin(bearing),
            y - horizontal_m * math.cos(bearing),
            z + sight_m * math.sin(elevation),
        )
        pan = math.radians(pan_deg)
        # so panning shifts the ship only sideways
        ahead_m = sight_m * math.cos(elevation) * math.cos(pan)
        z += sight_m * math.radians(_RISE_TILT_COMPENSATION * rise_deg)
        facing = bearing + pan
        aim = (position[0] + ahead_m * math.sin(facing), position[1] + ahead_m * math.cos(facing), z)
        return Camera(clamp_height(state, position), aim)

    def _get_base_distance_m(self, state: InterpolatedState, look: FreeLookOffset, aspect: float) -> float:
        distance_m = 118 + 0.58 * state.sizes_m.item(self.ship_index, LENGTH)
        return max(distance_m * max(_MIN_ASPECT / aspect, 1) * look.zoom, self._get_min_distance_m(state))

    def _get_min_distance_m(self, state: InterpolatedState) -> float:
        return _MIN_DISTANCE_LENGTHS * state.sizes_m.item(self.ship_index, LENGTH)

    def _compute_goal_framing(
        self, state: InterpolatedState, look: FreeLookOffset, aspect: float
    ) -> FramingOffset:
        if self.target_index is None:
            return FramingOffset()
        if state.snapshot.ships[self.ship_index].grappled_to is not None:
            return FramingOffset(boarding_weight=1.0)
        pair = self.ship_index, self.target_index
        bearing_deg = math.remainder(state.get_bearing_deg(*pair) - self._get_lagged_heading_deg(state), 360)
        horizontal_m = self._get_base_distance_m(state, look, aspect) * math.cos(math.radians(ELEVATION_DEG))
        return compute_framing(bearing_deg, state.get_range_m(*pair), horizontal_m, aspect)

    def _compute_rise_deg(
        self, state: InterpolatedState, bearing: float, distance_m: float, aim_m: float
    ) -> float:
        """Return the extra elevation needed to see over nearby rigs, such as the next ship's astern."""
        positions, rise_deg = state.positions_m.tolist(), 0.0
        x, y = positions[self.ship_index]
        camera_xy = x - distance_m * math.sin(bearing), y - distance_m * math.cos(bearing)
        for index, position in enumerate(positions):
            weight = remap_clamped(math.dist(position, camera_xy), _RISE_RANGE_M, (1, 0))
            if weight and index != self.ship_index:
                clear_height_m = state.sizes_m.item(index, MAST_HEIGHT) + _RIG_CLEARANCE_M
                needed_deg = math.degrees((clear_height_m - aim_m) / distance_m)
                rise_deg = max(rise_deg, weight * min(needed_deg - ELEVATION_DEG, _MAX_RISE_DEG))
        return rise_deg

    def _get_lagged_heading_deg(self, state: InterpolatedState) -> float:
        if self._heading_cache[0] is not state:
            tracks, now_deg = state.snapshot.tracks, float(state.heading_deg[self.ship_index])
            headings_deg = tracks.heading_deg[-_TRACK_SAMPLE_COUNT:, self.ship_index].tolist()
            deltas_deg = [(past_deg - now_deg + 180) % 360 - 180 for past_deg in headings_deg]
            lags_deg = np.interp(state.time_s - _LAGS_S, tracks.time_s[-_TRACK_SAMPLE_COUNT:], deltas_deg)
            self._heading_cache = state, now_deg + math.fsum(lags_deg.tolist()) / len(_LAGS_S)
        return self._heading_cache[1]


def create_chase_camera(
    state: InterpolatedState, ship_index: int, look: FreeLookOffset, aspect: float = 16 / 9
) -> Camera:
    """Return the steady-state chase camera for `ship_index` in `state`, without smoothing."""
    return ChaseCamera(state, ship_index, look, aspect).get_camera(state, look, aspect)
