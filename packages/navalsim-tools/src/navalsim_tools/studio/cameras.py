"""Evaluation of a scene's camera keyframes at a given time."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from navalsim_core import CameraKey, Scene
from navalsim_tools.geometry import to_east_north
from navalsim_view.camera.camera import Camera
from navalsim_view.camera.chase import ChaseCamera
from navalsim_view.camera.collision import clamp_height
from navalsim_view.camera.free_look import FreeLookOffset
from navalsim_view.interpolation.state import InterpolatedState

_DEFAULT_BEARING_DEG = 210.0
_DEFAULT_DISTANCE_M = 120.0
_DEFAULT_HEIGHT_M = 25.0
_DEFAULT_FOV_DEG = 40.0
_CUT_THRESHOLD_S = 1.0
_AIM_FRACTION = 0.42
"""The default aim height as a fraction of mast height, which centres the hull and rig in the frame."""


class CameraView(NamedTuple):
    camera: Camera
    ship: int
    """The index of the ship that the camera follows, which is also the HUD's subject."""
    hud: bool


class ChaseCameraCache:
    """Per-ship chase cameras, which are smoothed between consecutive frames and reset at a cut."""

    def __init__(self) -> None:
        self._last: dict[int, tuple[ChaseCamera, float]] = {}

    def get_camera(self, state: InterpolatedState, ship: int) -> Camera:
        chase, last_s = self._last.get(ship, (None, -math.inf))
        if chase and 0 <= state.time_s - last_s < _CUT_THRESHOLD_S:
            chase.advance(state, FreeLookOffset(), 16 / 9, state.time_s - last_s)
        else:
            chase = ChaseCamera(state, ship, FreeLookOffset())
        self._last[ship] = chase, state.time_s
        return chase.get_camera(state, FreeLookOffset())


def compute_view(
    scene: Scene, state: InterpolatedState, time_s: float, cache: ChaseCameraCache | None = None
) -> CameraView:
    """Return the view at `time_s`. The first key applies from 0; with no keys, chase the player's ship."""
    keys, index = _locate_key(scene, time_s)
    previous, cache = keys[max(index - 1, 0)], cache or ChaseCameraCache()
    if not 0 < index < len(keys) or keys[index].arrive == "cut":
        return CameraView(_build_camera(previous, state, cache), _get_key_ship(previous), previous.hud)
    upcoming = keys[index]
    fraction = (time_s - previous.at_s) / (upcoming.at_s - previous.at_s)
    if upcoming.arrive == "ease":
        fraction = fraction * fraction * (3 - 2 * fraction)
    camera = _interpolate_camera(previous, upcoming, fraction, state, cache)
    return CameraView(camera, _get_key_ship(previous), previous.hud)


def get_chased_ship(scene: Scene, time_s: float) -> int | None:
    """Return the `chase` ship index of the key that is active at `time_s`, which may be None."""
    keys, index = _locate_key(scene, time_s)
    return keys[max(index - 1, 0)].chase


def get_subject_ships(scene: Scene, time_s: float) -> list[int]:
    """Return the index of the ship aimed at, or of both ships while the camera moves between two keys."""
    keys, index = _locate_key(scene, time_s)
    moving = 0 < index < len(keys) and keys[index].arrive != "cut"
    return sorted({_get_target_ship(key) for key in keys[max(index - 1, 0) :][: 2 if moving else 1]})


def _locate_key(scene: Scene, time_s: float) -> tuple[Sequence[CameraKey], int]:
    """Return the scene's camera keys, and how many of them are at or before `time_s`."""
    keys = scene.camera or (CameraKey(at_s=0, chase=_get_player_index(scene)),)
    return keys, bisect_right(keys, time_s, key=lambda key: key.at_s)


def _get_player_index(scene: Scene) -> int:
    return next((index for index, ship in enumerate(scene.setup.ships) if ship.commander == "player"), 0)


def _get_key_ship(key: CameraKey) -> int:
    return next(ship for ship in (key.chase, key.follow, key.look_at) if ship is not None)


def _get_target_ship(key: CameraKey) -> int:
    return _get_key_ship(key) if key.look_at is None else key.look_at


def _build_camera(key: CameraKey, state: InterpolatedState, cache: ChaseCameraCache) -> Camera:
    if key.chase is not None:
        return cache.get_camera(state, key.chase)
    if key.follow is not None:
        x_m, y_m = _offset_from_ship(state, key.follow, *_get_polar_offset(key))
    else:
        x_m, y_m = key.x_m or 0.0, key.y_m or 0.0
    target = _get_target_ship(key)
    aim_m = _get_or_default(key.aim_height_m, _AIM_FRACTION * state.sizes_m[target, 3])
    position = clamp_height(state, (x_m, y_m, _get_or_default(key.height_m, _DEFAULT_HEIGHT_M)))
    fov_deg = _get_or_default(key.fov_deg, _DEFAULT_FOV_DEG)
    return Camera(position, (state.x_m[target], state.y_m[target], aim_m), fov_deg)


def _interpolate_camera(
    previous: CameraKey,
    upcoming: CameraKey,
    fraction: float,
    state: InterpolatedState,
    cache: ChaseCameraCache,
) -> Camera:
    ends = _build_camera(previous, state, cache), _build_camera(upcoming, state, cache)
    start, end = (np.array([*camera.position, *camera.target, camera.fov_deg]) for camera in ends)
    x_m, y_m, z_m, *target, fov_deg = (start + fraction * (end - start)).tolist()
    if previous.follow is not None and previous.follow == upcoming.follow:
        # Orbit the ship by the shorter arc, since a straight line could pass through its rig.
        (from_deg, from_m), (to_deg, to_m) = _get_polar_offset(previous), _get_polar_offset(upcoming)
        bearing_deg = from_deg + fraction * math.remainder(to_deg - from_deg, 360)
        x_m, y_m = _offset_from_ship(state, previous.follow, bearing_deg, from_m + fraction * (to_m - from_m))
    return Camera(clamp_height(state, (x_m, y_m, z_m)), target, fov_deg)


def _get_polar_offset(key: CameraKey) -> tuple[float, float]:
    bearing_deg = _get_or_default(key.bearing_deg, _DEFAULT_BEARING_DEG)
    return bearing_deg, _get_or_default(key.distance_m, _DEFAULT_DISTANCE_M)


def _offset_from_ship(
    state: InterpolatedState, ship: int, bearing_deg: float, distance_m: float
) -> tuple[float, float]:
    east_m, north_m = to_east_north(distance_m, state.heading_deg[ship] + bearing_deg)
    return state.x_m[ship] + east_m, state.y_m[ship] + north_m


def _get_or_default(value: float | None, default: float) -> float:
    return default if value is None else value
