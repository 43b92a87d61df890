import numpy as np
import pytest

from navalsim_core import NavalsimWarning, Setup
from navalsim_core.env import gym_env, vector_env
from navalsim_core.env.top_down_renderer import _SIDE_COLOURS
from navalsim_core.testing.battles import make_ship
from navalsim_core.testing.environments import DUEL, encode_action, make_parallel_env

RENDER_OPTIONS = {"render_mode": "rgb_array"}


def render_ships(*ships):
    env = make_parallel_env(Setup(ships), **RENDER_OPTIONS)
    env.reset(seed=0)
    return env.render()


def find_side_pixels(frame, side):
    """Return the row and column indices of the pixels in the colour of `side`."""
    return np.nonzero((frame == _SIDE_COLOURS[side]).all(axis=2))


@pytest.mark.parametrize("offset_m", [200, 5000, 1e7])
def test_frame_is_north_up_and_contains_all_ships(offset_m):
    frame = render_ships(make_ship(), make_ship(side="cabal", x_m=offset_m, y_m=offset_m))
    (crown_rows, crown_columns), (cabal_rows, cabal_columns) = (
        find_side_pixels(frame, 0),
        find_side_pixels(frame, 1),
    )
    assert (frame.shape, frame.dtype) == ((512, 512, 3), np.uint8)
    assert cabal_rows.max() < crown_rows.min()
    assert cabal_columns.min() > crown_columns.max()


def test_hull_is_aligned_with_heading():
    east, north = (
        find_side_pixels(render_ships(make_ship(heading_deg=heading_deg, sail="none")), 0)
        for heading_deg in (90, 0)
    )
    assert np.ptp(east[1]) > 1.5 * np.ptp(north[1])


def test_vector_env_renders_each_row():
    setup = Setup([make_ship(), make_ship(side="cabal", y_m=None, x_m=None)])
    batch, single = (
        vector_env(setup, 4, threads=1, **RENDER_OPTIONS),
        make_parallel_env(setup, **RENDER_OPTIONS),
    )
    batch.reset(seed=0), single.reset(seed=1)
    assert [np.array_equal(frame, single.render()) for frame in batch.render()] == [False, False, True, True]


def test_rendering_has_no_side_effects_and_frames_differ():
    rendered, unrendered = gym_env(DUEL, **RENDER_OPTIONS), gym_env(DUEL, render_mode=None)
    rendered.reset(seed=0), unrendered.reset(seed=0)
    frames = set()
    for _ in range(5):
        frames.add(rendered.render().tobytes())
        assert np.array_equal(rendered.step(encode_action())[0], unrendered.step(encode_action())[0])
    assert len(frames) == 5


def test_render_without_render_mode_warns():
    with pytest.warns(NavalsimWarning, match="drew nothing"):
        assert gym_env(DUEL).render() is None
