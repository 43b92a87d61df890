"""The replay timeline, drawn above the station bar."""

from navalsim_view.input.bindings import Action
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import RIGHT, DrawContext, DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.hud.view_model import PlaybackStatus
from navalsim_view.ui.widgets import indicators, strings

HEIGHT = 32
TRACK = ("timeline",)

_MARK_STYLES = {
    "rake": ("Rake", theme.CAUTION, ((0.0, -3.5), (3.0, 0.0), (0.0, 3.5), (-3.0, 0.0))),
    "mast-down": ("Mast falls", theme.WARNING, ((-4.0, -3.5), (4.0, -3.5), (0.0, 4.0))),
    "strike": (
        "Ship strikes",
        theme.IVORY,
        ((-0.8, -5.0), (7.0, -5.0), (7.0, 0.5), (0.8, 0.5), (0.8, 6.0), (-0.8, 6.0)),
    ),
}
"""The label, colour and outline of each kind of mark: a diamond, a triangle and a white flag."""
_MARK_OFFSET_Y, _HOVER_DISTANCE = -8, 6


def draw_timeline(ui: DrawList, bar: Rect, time_s: float, playback: PlaybackStatus) -> None:
    y = bar.centre[1]
    indicators.draw_panel(ui, bar)
    x = indicators.draw_keys(ui, bar.x + 9, y, Action.PLAY)
    hovered = ui.add_button((Action.PLAY,), bar._replace(width=96))
    label = "Pause" if playback.playing else "Play"
    ui.draw_text(x + 3, y, label, theme.SMALL_STRONG, theme.BRASS if hovered else theme.IVORY)
    time_text = f"{strings.format_time(time_s)} / {strings.format_time(playback.duration_s)}"
    indicators.draw_keys(ui, bar.right - 46, y, Action.REWIND, Action.SKIP)
    ui.draw_text(bar.right - 54, y, time_text, theme.SMALL, theme.IVORY, RIGHT)

    track = Rect(bar.x + 106, bar.y, bar.width - 260, bar.height)
    hovered = ui.add_button(TRACK, track)
    fraction = time_s / playback.duration_s if playback.duration_s else 1.0
    indicators.draw_gauge(ui, track.centre_rect(track.width, 4), fraction)
    if playback.marks:
        points_per_s = track.width / playback.duration_s
        ui.draw_cached(track.x, y + _MARK_OFFSET_Y, _draw_marks, playback.marks, points_per_s)
        if hovered and ui.pointer:
            _draw_mark_label(ui, track, playback.marks, points_per_s, ui.pointer[0] - track.x)
    ui.draw_arc(track.x + track.width * fraction, y, 7 if hovered else 5, theme.IVORY)


def _draw_marks(ctx: DrawContext, marks: tuple[tuple[float, str], ...], points_per_s: float) -> None:
    for time_s, kind in marks:
        _, colour, outline = _MARK_STYLES[kind]
        ctx.draw_polygon(time_s * points_per_s, 0, outline, colour)


def _draw_mark_label(
    ui: DrawList, track: Rect, marks: tuple[tuple[float, str], ...], points_per_s: float, pointer_x: float
) -> None:
    """Name the mark nearest to `pointer_x`, which is relative to `track`. A strike wins a tie."""
    time_s, kind = min(
        marks, key=lambda mark: (round(abs(mark[0] * points_per_s - pointer_x)), mark[1] != "strike")
    )
    if abs(time_s * points_per_s - pointer_x) <= _HOVER_DISTANCE:
        label = f"{_MARK_STYLES[kind][0]}, {strings.format_time(time_s)}"
        ui.draw_cached(track.x + time_s * points_per_s, track.y, indicators.draw_warning, label, False)
