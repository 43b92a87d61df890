from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from navalsim_view.app import monitors

WORK_AREAS = {"laptop": (0, 0, 1920, 1008), "beside": (1920, -200, 2560, 1400)}
FRAME_SIZE = (11, 45, 11, 11)


@pytest.fixture
def glfw_factory(monkeypatch):
    """A function that mocks glfw, because Xvfb has one monitor and no window decorations."""

    def create_mock_glfw(x, y, width, height):
        glfw = Mock(
            get_monitors=lambda: list(WORK_AREAS),
            get_monitor_workarea=WORK_AREAS.get,
            get_video_mode=lambda _: SimpleNamespace(size=(2560, 1440), refresh_rate=144),
            get_window_pos=lambda _: (x, y),
            get_window_size=lambda _: (width, height),
            get_window_frame_size=lambda _: FRAME_SIZE,
        )
        monkeypatch.setattr(monitors, "glfw", glfw)
        return glfw

    return create_mock_glfw


def test_oversized_window_shrinks_to_work_area(glfw_factory):
    glfw = glfw_factory(60, 60, 1920, 1080)
    monitors.fit_to_work_area("window")
    glfw.set_window_size.assert_called_once_with("window", 1692, 952)
    glfw.set_window_pos.assert_called_once_with("window", 114, 45)


def test_window_inside_work_area_is_unchanged(glfw_factory):
    glfw = glfw_factory(2000, 60, 1920, 1080)
    monitors.fit_to_work_area("window")
    assert not glfw.set_window_size.called
    assert not glfw.set_window_pos.called


@pytest.mark.parametrize(("x", "monitor"), [(1200, "laptop"), (1400, "beside")])
def test_full_screen_uses_monitor_with_largest_overlap(glfw_factory, x, monitor):
    glfw = glfw_factory(x, 100, 1280, 720)
    monitors.enter_full_screen("window")
    glfw.set_window_monitor.assert_called_once_with("window", monitor, 0, 0, 2560, 1440, 144)
