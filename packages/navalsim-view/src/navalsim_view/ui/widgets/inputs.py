"""Widgets that edit a value. Each displays the value that it is given, and passes edits to `on_change`."""

from collections.abc import Callable

from attrs import frozen

from navalsim_core import is_display_safe
from navalsim_view.input.events import BACKSPACE
from navalsim_view.input.gamepad_bindings import KEYBOARD_KEY
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import ButtonId, DrawList, Handlers
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.widgets import indicators
from navalsim_view.ui.widgets.buttons import BUTTON_HEIGHT, Callback, draw_focus_ring
from navalsim_view.ui.widgets.labels import ProgressBar
from navalsim_view.ui.widgets.layout import Widget

_KNOB_RADIUS = 8
_TEXT_MARGIN, _CARET_WIDTH, _HINT_WIDTH = 10, 2, 58


@frozen
class Slider(Widget):
    """Selects an integer from `values`, by left and right, by dragging or by the wheel."""

    id: ButtonId
    value: int
    values: range
    on_change: Callable[[int], object]

    def measure_height(self, ui: DrawList, width: float) -> float:
        return 26

    def draw(self, ui: DrawList, rect: Rect) -> None:
        track, last_index = rect.centre_rect(rect.width - 2 * _KNOB_RADIUS, 6), len(self.values) - 1
        index = (self.value - self.values.start) / self.values.step

        def select_index(new_index: float) -> None:
            if (value := self.values[min(max(round(new_index), 0), last_index)]) != self.value:
                self.on_change(value)

        def on_step(step: int) -> None:
            select_index(round(index) + step)

        def on_drag(x: float, _y: float) -> None:
            select_index((x - track.x) / track.width * last_index)

        hovered = ui.add_button(self.id, rect, Handlers(None, on_drag, on_step, on_step, is_editable=True))
        fraction = min(max(index / max(last_index, 1), 0), 1)
        ProgressBar(fraction).draw(ui, track)
        knob_colour = theme.SEPIA if hovered else theme.INK
        ui.draw_arc(track.x + track.width * fraction, rect.centre[1], _KNOB_RADIUS, knob_colour)
        draw_focus_ring(ui, self.id, rect)


@frozen
class TextField(Widget):
    """One line of text, edited at its end. It receives typing while focused, or always if `id` is None."""

    id: ButtonId | None
    text: str
    on_change: Callable[[str], object]
    max_length: int
    on_submit: Callback | None = None

    def measure_height(self, ui: DrawList, width: float) -> float:
        return BUTTON_HEIGHT

    def draw(self, ui: DrawList, rect: Rect) -> None:
        if is_active := self.id in (None, ui.focus):
            ui.on_text, ui.active_text = self._insert_text, self.text
        shows_hint = is_active and ui.bindings.shows_gamepad
        draw_text_box(ui, rect, self.text, is_active, _HINT_WIDTH * shows_hint)
        if shows_hint:
            x = indicators.draw_key(ui, rect.right - _HINT_WIDTH, rect.centre[1], KEYBOARD_KEY, theme.SEPIA)
            ui.draw_text(x + 1, rect.centre[1], "Type", theme.SMALL, theme.SEPIA)
        if self.id:
            ui.add_button(self.id, rect, Handlers(self.on_submit, is_editable=True))
            draw_focus_ring(ui, self.id, rect)

    def _insert_text(self, typed: str) -> None:
        text = self.text[:-1] if typed == BACKSPACE else self.text + "".join(filter(is_display_safe, typed))
        self.on_change(text.lstrip()[: self.max_length])


def draw_text_box(ui: DrawList, rect: Rect, text: str, has_caret: bool, right_margin: float = 0) -> None:
    """Draw the end of `text` that fits `rect`, after an ellipsis if the start is omitted."""
    ui.draw_rect(rect, theme.IVORY, theme.CORNER)
    ui.draw_rect(rect, theme.SEPIA, theme.CORNER, stroke=1)
    x, y = rect.x + _TEXT_MARGIN, rect.centre[1]
    width = rect.width - 2 * _TEXT_MARGIN - _CARET_WIDTH - right_margin
    x += ui.draw_text(x, y, ui.truncate_text(text[::-1], theme.STRONG, width)[::-1], theme.STRONG, theme.INK)
    if has_caret:
        ui.draw_rect(Rect(x + 1, y - 10, _CARET_WIDTH, 20), theme.ALARM)
