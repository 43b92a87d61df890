"""Switches between the player's camera modes and blends the transitions."""

import math
from collections.abc import Callable
from functools import partial

from attrs import define

from navalsim_view.camera.camera import Camera
from navalsim_view.camera.chase import ChaseCamera
from navalsim_view.camera.collision import clamp_height
from navalsim_view.camera.free_look import FreeLookOffset
from navalsim_view.camera.targeting import get_relative_bearing_deg
from navalsim_view.camera.zoom_views import create_broadside_camera, create_telescope_camera
from navalsim_view.interpolation.numeric import ease_in_out
from navalsim_view.interpolation.state import InterpolatedState

_TRANSITION_S = 0.7
_TARGET_FADE_S = 0.6


@define
class _CameraMode:
    get_camera: Callable[[InterpolatedState], Camera]
    weight: float = 0.0
    """Blend weight over the earlier modes, from 0 to 1."""
    subject_index: int | None = None
    """The ship in the telescope, or None in any other mode."""

    @property
    def eased_weight(self) -> float:
        return ease_in_out(self.weight)


class CameraController:
    def __init__(self, state: InterpolatedState, ship_index: int, aspect: float) -> None:
        self.look = FreeLookOffset()
        self.aspect = aspect
        self.previous_target_index: int | None = None
        self.target_blend = 1.0
        """Rises from 0 to 1 after the target changes."""
        self._chase = ChaseCamera(state, ship_index, self.look, aspect)
        self._modes: list[_CameraMode] = []
        self.start_chase_view()
        self._modes[0].weight = 1.0

    @property
    def ship_index(self) -> int:
        return self._chase.ship_index

    @property
    def target_index(self) -> int | None:
        return self._chase.target_index

    @property
    def in_transition(self) -> bool:
        return len(self._modes) > 1

    @property
    def subject_index(self) -> int | None:
        """The ship in the telescope, or None."""
        return self._modes[-1].subject_index

    @property
    def telescope_weight(self) -> float:
        """The blend weight of the telescope mode, from 0 to 1."""
        weight = 0.0
        for mode in self._modes:
            weight += mode.eased_weight * ((mode.subject_index is not None) - weight)
        return weight

    def follow_ship(self, state: InterpolatedState, ship_index: int) -> None:
        self._chase, self.previous_target_index = ChaseCamera(state, ship_index, self.look, self.aspect), None
        self.start_chase_view()

    def start_chase_view(self) -> None:
        chase = self._chase
        self._modes.append(_CameraMode(lambda state: chase.get_camera(state, self.look, self.aspect)))

    def start_broadside_view(self, state: InterpolatedState) -> None:
        """Switch to the broadside view on the target's side or, with no target, the more loaded battery's."""
        ships = state.snapshot.ships
        own = ships[self.ship_index]
        side = (
            own.starboard.load - own.port.load
            if self.target_index is None
            else get_relative_bearing_deg(own, ships[self.target_index])
        )
        self._modes.append(
            _CameraMode(partial(create_broadside_camera, ship_index=self.ship_index, starboard=side >= 0))
        )

    def start_telescope_view(self, subject_index: int) -> None:
        self._modes.append(
            _CameraMode(
                partial(create_telescope_camera, ship_index=self.ship_index, subject_index=subject_index),
                subject_index=subject_index,
            )
        )

    def advance(self, state: InterpolatedState, real_s: float, time_scale: int) -> None:
        previous_index = self.target_index
        # Use the square root of `time_scale`, because a camera at 8× speed is too fast to follow.
        self._chase.advance(state, self.look, self.aspect, real_s * math.sqrt(time_scale))
        self.target_blend = min(self.target_blend + real_s / _TARGET_FADE_S, 1.0)
        if self.target_index != previous_index:
            self.previous_target_index, self.target_blend = previous_index, 0.0

    def advance_transition(self, real_s: float) -> None:
        """Advance the mode blend by `real_s`. Also called while the battle is paused."""
        for mode in self._modes:
            mode.weight = min(mode.weight + real_s / _TRANSITION_S, 1.0)
        while self.in_transition and self._modes[1].weight == 1:
            del self._modes[0]

    def get_camera(self, state: InterpolatedState) -> Camera:
        first, *rest = self._modes
        camera = first.get_camera(state)
        for mode in rest:
            camera = _interpolate_cameras(state, camera, mode.get_camera(state), mode.eased_weight)
        return camera


def _interpolate_cameras(state: InterpolatedState, start: Camera, end: Camera, fraction: float) -> Camera:
    """Blend from `start` to `end` by `fraction`, rotating through the smaller angle."""

    def lerp(first: float, last: float) -> float:
        return first + fraction * (last - first)

    x, y, z = map(lerp, start.position, end.position, strict=True)
    x, y, z = clamp_height(state, (x, y, z))
    facing = math.radians(
        start.facing_deg + fraction * math.remainder(end.facing_deg - start.facing_deg, 360)
    )
    pitch = lerp(*(math.asin(camera.axes[2, 2]) for camera in (start, end)))
    distance_m = lerp(*(math.dist(camera.position, camera.target) for camera in (start, end)))
    horizontal_m = distance_m * math.cos(pitch)
    aim = (
        x + horizontal_m * math.sin(facing),
        y + horizontal_m * math.cos(facing),
        z + distance_m * math.sin(pitch),
    )
    return Camera((x, y, z), aim, lerp(start.fov_deg, end.fov_deg))
