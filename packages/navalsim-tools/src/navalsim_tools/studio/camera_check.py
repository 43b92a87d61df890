"""Sampling of a scene's camera without rendering, to detect bad positions and framing."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, product
from typing import NamedTuple

import numpy as np

from navalsim_core import Scene
from navalsim_tools.studio.cameras import ChaseCameraCache, compute_view, get_subject_ships
from navalsim_tools.studio.edit_list import EditList
from navalsim_tools.studio.frame_renderer import sample_states
from navalsim_tools.studio.render_settings import RenderSettings
from navalsim_view.camera.camera import Camera
from navalsim_view.interpolation.state import InterpolatedState

_SAMPLE_RATE_HZ = 10
_MAX_SAMPLES = 600
_YARDARM_BEAMS = (1.1, 0.4)
"""The yards' half-span in beams, at deck height and at the masthead. Judged by eye."""
_SPARS_LENGTHS = (-0.6, 0.8)
"""The ends of the spanker boom and the jib-boom, in hull lengths forward of amidships. Judged by eye."""
_PROFILE = np.array(list(product([0], np.linspace(-0.5, 0.5, 5), np.linspace(0, 1, 5))))
"""A grid of points over a ship's side view, in hull lengths and mast heights."""


class CameraSample(NamedTuple):
    time_s: float
    camera: Camera
    warning: str | None


def sample_camera(scene: Scene) -> list[CameraSample]:
    """Return the camera, and any warning for it, at evenly spaced video times of `scene`."""
    edit_list, cache, samples = EditList.from_scene(scene, 0, scene.duration_s), ChaseCameraCache(), []
    is_short = edit_list.count_frames(_SAMPLE_RATE_HZ) <= _MAX_SAMPLES
    rate = _SAMPLE_RATE_HZ if is_short else _MAX_SAMPLES / edit_list.length_s
    for time_s, state in sample_states(scene, edit_list.iter_times_s(rate)):
        camera = compute_view(scene, state, time_s, cache).camera
        warning = _get_warning(state, camera, get_subject_ships(scene, time_s))
        samples.append(CameraSample(time_s, camera, warning))
    return samples


def format_warnings(samples: Iterable[CameraSample]) -> Iterator[str]:
    """Yield one message for each run of consecutive `samples` with the same warning."""
    for warning, group in groupby(samples, lambda sample: sample.warning):
        if warning:
            first, *rest = (f"{sample.time_s:.1f}" for sample in group)
            yield f"from {first} to {rest[-1]} s {warning}" if rest else f"at {first} s {warning}"


def _get_warning(state: InterpolatedState, camera: Camera, subjects: Sequence[int]) -> str | None:
    for ship in range(len(state.sizes_m)):
        if _is_in_rigging(state, camera, ship):
            return f"the camera is inside the rigging of ship {ship}; move it further off or higher"
    if not any(_is_in_frame(state, camera, ship) for ship in subjects):
        ships = " and ".join(f"ship {index}" for index in subjects)
        return f"the camera has {ships} out of frame; aim it again, or widen fov_deg"
    return None


def _is_in_rigging(state: InterpolatedState, camera: Camera, ship: int) -> bool:
    length_m, beam_m, _, mast_m = state.sizes_m[ship]
    across_m, along_m, up_m, _ = np.linalg.solve(state.matrices[ship], (*camera.position, 1))
    half_span_m = beam_m * np.interp(up_m, (0, mast_m), _YARDARM_BEAMS)
    aft, forward = _SPARS_LENGTHS
    return bool(up_m < mast_m and abs(across_m) < half_span_m and aft < along_m / length_m < forward)


def _is_in_frame(state: InterpolatedState, camera: Camera, ship: int) -> bool:
    """Return True if the screen bounding box of `ship` overlaps the frame of `camera`."""
    length_m, _, _, mast_m = state.sizes_m[ship]
    model, size = state.matrices[ship], RenderSettings().size
    projected = camera.project(_PROFILE * (0, length_m, mast_m) @ model[:3, :3].T + model[:3, 3], size)
    pixels = projected[projected[:, 2] > 0, :2]
    return bool(len(pixels) and (pixels.max(axis=0) > 0).all() and (pixels.min(axis=0) < size).all())
