"""The pause menu's panels. The HUD positions them, so that they do not cover the ships."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from attrs import frozen

from navalsim_view.input.bindings import TIME_SCALES
from navalsim_view.input.settings import MAX_VOLUME, Settings
from navalsim_view.render.quality import QUALITIES
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import CENTRE, DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.widgets import indicators
from navalsim_view.ui.widgets.buttons import BUTTON_HEIGHT, Button, Callback, Tabs, ignore_input
from navalsim_view.ui.widgets.labels import Label, ProgressBar
from navalsim_view.ui.widgets.layout import Grid, Row, Widget

RESUME, STAY, CONFIRM = ("resume",), ("stay",), ("confirm",)
POPUP = "menu"

_WIDTH, _HEIGHT, _MESSAGE_HEIGHT = 592, 107, 22
_ROW_HEIGHT, _ROW_SPACING, _CAPTION_WIDTH = 25, 30, 66
_VOLUME_STEP = 10


def create_battle_buttons(
    on_resume: Callback = ignore_input,
    on_controls: Callback = ignore_input,
    on_review: Callback = ignore_input,
    on_restart: Callback = ignore_input,
    on_copy: Callback = ignore_input,
    on_leave: Callback = ignore_input,
    *,
    is_replay: bool = False,
) -> list[Button]:
    return [
        Button(RESUME, "Resume", on_resume, filled=True),
        Button(("controls",), "Controls", on_controls),
        Button(("review",), "Review", on_review),
        Button(("again",), "Watch again" if is_replay else "Fight again", on_restart, width=92),
        Button(("copy",), "Copy link", on_copy),
        Button(("leave",), "Leave", on_leave),
    ]


@frozen
class PausePanel(Widget):
    rows: Mapping[str, Sequence[Button]]
    """The rows of action buttons above the settings, by caption."""
    settings: Settings
    time_scale: int = 1
    on_time_scale: Callable[[int], object] | None = ignore_input
    """None if only a room's host can set the time scale."""
    message: str = ""
    frame: Rect | None = None
    """The rectangle of `size` to draw in. If None, the rectangle given to `draw` is used."""

    @property
    def size(self) -> tuple[float, float]:
        return _WIDTH, _HEIGHT + _ROW_SPACING * (len(self.rows) - 1) + _MESSAGE_HEIGHT * bool(self.message)

    def draw(self, ui: DrawList, rect: Rect) -> None:
        frame = self.frame or rect
        frame = frame._replace(height=frame.height - _MESSAGE_HEIGHT * bool(self.message))
        _draw_background(ui, frame)
        if self.message:
            ui.draw_cached(
                frame.centre[0], frame.bottom + _MESSAGE_HEIGHT, indicators.draw_warning, self.message, False
            )
        rows = [
            _add_caption(caption, Row(buttons, gap=5), theme.STRONG) for caption, buttons in self.rows.items()
        ]
        rows += self._create_settings_rows()
        Grid(rows, 1, _ROW_HEIGHT, row_gap=_ROW_SPACING - _ROW_HEIGHT).draw(ui, frame.inset(11))

    def _create_settings_rows(self) -> list[Widget]:
        settings, style = self.settings, theme.SMALL_STRONG
        time: Widget = Label(f"{self.time_scale}×, set by the host", theme.SMALL, theme.SEPIA)
        if self.on_time_scale:
            scales = {scale: f"{scale}×" for scale in TIME_SCALES.values()}
            time = Tabs(("time",), scales, self.time_scale, self.on_time_scale, style, gap=4)
        qualities = {name: name.title() for name in QUALITIES}
        set_quality = partial(setattr, settings, "quality")
        quality = Tabs(("quality",), qualities, settings.quality, set_quality, style, gap=4)
        volume = [
            self._create_volume_button("−", -_VOLUME_STEP),
            ProgressBar(0 if settings.muted else settings.volume / MAX_VOLUME, height=6),
            self._create_volume_button("+", _VOLUME_STEP),
        ]
        toggles = Row([self._create_toggle("shake"), self._create_toggle("hints")], gap=5)
        return [
            Row([_add_caption("Time", time), _add_caption("Quality", quality)], gap=12),
            Row([_add_caption("Volume", Row(volume, gap=8)), toggles], gap=12),
        ]

    def _create_volume_button(self, label: str, step: int) -> Button:
        def change_volume() -> None:
            settings = self.settings
            settings.volume, settings.muted = min(max(settings.volume + step, 0), MAX_VOLUME), False

        return Button(("volume", step), label, change_volume, width=_ROW_HEIGHT)

    def _create_toggle(self, name: str) -> Button:
        enabled = getattr(self.settings, name)
        toggle = partial(setattr, self.settings, name, not enabled)
        return Button(
            (name,), f"{name.title()} {'on' if enabled else 'off'}", toggle, theme.SMALL_STRONG, enabled
        )


@frozen
class ConfirmationPanel(Widget):
    """A question that replaces `PausePanel` in the same `frame`."""

    question: str
    buttons: Sequence[Button]
    frame: Rect | None = None

    def draw(self, ui: DrawList, rect: Rect) -> None:
        frame = (self.frame or rect)._replace(height=_HEIGHT)
        _draw_background(ui, frame)
        ui.draw_text(frame.centre[0], frame.y + 30, self.question, theme.HEADING, theme.INK, CENTRE)
        Row(self.buttons, gap=8).draw(ui, frame.centre_rect(_WIDTH / 2, BUTTON_HEIGHT).translate(0, 20))


def _draw_background(ui: DrawList, frame: Rect) -> None:
    ui.draw_rect(frame.translate(0, 2), theme.SHADOW, 6, blur=6)
    ui.draw_rect(frame, theme.PAPER, theme.CORNER)
    ui.draw_rect(frame.inset(4), theme.DIVIDER, stroke=1)


def _add_caption(caption: str, content: Widget, style: theme.TextStyle = theme.CAPTION) -> Widget:
    return Row([Label(caption, style, theme.SEPIA, width=_CAPTION_WIDTH), content])
