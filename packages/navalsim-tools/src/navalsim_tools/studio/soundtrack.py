"""Rendering of a video's audio with the game's own sound events and mixer."""

import math
from collections.abc import Iterator
from itertools import islice

from navalsim_core import Scene
from navalsim_tools.studio.cameras import ChaseCameraCache, compute_view, get_chased_ship
from navalsim_tools.studio.edit_list import EditList
from navalsim_tools.studio.frame_renderer import sample_states
from navalsim_view.audio.mixer import FADE_S
from navalsim_view.audio.offline_mix import render_audio
from navalsim_view.audio.synthesis import Wave
from navalsim_view.camera.frame_input import FrameInput, Overlays

_UPDATE_RATE_HZ = 50
"""Independent of the video's frame rate, so that a draft and the final video have the same audio."""


def render_soundtrack(scene: Scene, edit_list: EditList) -> Iterator[Wave]:
    """Yield audio blocks for a listener at the camera, or at a chased ship, faded out by the last frame."""
    count = max(edit_list.count_frames(_UPDATE_RATE_HZ) - math.ceil(FADE_S * _UPDATE_RATE_HZ) - 1, 1)
    cache = ChaseCameraCache()
    frames = (
        FrameInput(
            state, compute_view(scene, state, time_s, cache).camera, Overlays(get_chased_ship(scene, time_s))
        )
        for time_s, state in sample_states(scene, islice(edit_list.iter_times_s(_UPDATE_RATE_HZ), count))
    )
    return render_audio(frames, _UPDATE_RATE_HZ, edit_list.max_speed)
