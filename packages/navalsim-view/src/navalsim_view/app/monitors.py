"""Positions a glfw window among the monitors. All values are in desktop coordinates."""

from typing import NamedTuple

import glfw


class ScreenRect(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def compute_overlap_area(self, other: ScreenRect) -> int:
        overlap_width = min(self.x + self.width, other.x + other.width) - max(self.x, other.x)
        overlap_height = min(self.y + self.height, other.y + other.height) - max(self.y, other.y)
        return max(overlap_width, 0) * max(overlap_height, 0)


def get_window_rect(window: object) -> ScreenRect:
    return ScreenRect(*glfw.get_window_pos(window), *glfw.get_window_size(window))


def fit_to_work_area(window: object) -> None:
    """If `window` or its frame extends outside the work area, centre it there and shrink it to fit."""
    if not (monitor := _find_monitor(window)):
        return
    work_area, window_rect = ScreenRect(*glfw.get_monitor_workarea(monitor)), get_window_rect(window)
    left, top, right, bottom = glfw.get_window_frame_size(window)
    bounds = ScreenRect(
        work_area.x + left, work_area.y + top, work_area.width - left - right, work_area.height - top - bottom
    )
    if (
        min(bounds.width, bounds.height) > 0
        and window_rect.compute_overlap_area(bounds) < window_rect.width * window_rect.height
    ):
        scale = min(bounds.width / window_rect.width, bounds.height / window_rect.height, 1)
        width, height = round(scale * window_rect.width), round(scale * window_rect.height)
        glfw.set_window_size(window, width, height)
        glfw.set_window_pos(
            window, bounds.x + (bounds.width - width) // 2, bounds.y + (bounds.height - height) // 2
        )


def enter_full_screen(window: object) -> None:
    """Make `window` full screen on the monitor that it overlaps most, keeping the video mode."""
    if monitor := _find_monitor(window):
        mode = glfw.get_video_mode(monitor)
        glfw.set_window_monitor(window, monitor, 0, 0, *mode.size, mode.refresh_rate)


def _find_monitor(window: object) -> object | None:
    window_rect = get_window_rect(window)
    return max(
        glfw.get_monitors(),
        key=lambda monitor: window_rect.compute_overlap_area(ScreenRect(*glfw.get_monitor_workarea(monitor))),
        default=None,
    )
