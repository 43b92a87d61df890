"""Buttons, and the widgets that are made of them. Each has an `id`, which is unique within its screen."""

from collections.abc import Callable, Hashable, Mapping
from functools import partial

from attrs import frozen

from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import CENTRE, ButtonId, DrawList, Handlers
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.widgets import indicators
from navalsim_view.ui.widgets.layout import Widget

BUTTON_HEIGHT = 34
BACK = ("back",)

type Callback = Callable[[], object]


def ignore_input(*_: object) -> None:
    """Do nothing. This is the default callback of panels that are also rendered without a game."""


@frozen
class Button(Widget):
    id: ButtonId
    label: str
    on_press: Callback
    style: theme.TextStyle = theme.BODY
    filled: bool = False
    """Marks a panel's primary button, or a selected one."""
    framed: bool = True
    enabled: bool = True
    checked: bool = False
    background: theme.Colour | None = None
    padding: float = 0
    """The minimum space on each side of `label`, which is truncated to leave it."""
    fit_label: bool = False
    """If true, the width is that of `label` and `padding`."""

    def measure_width(self, ui: DrawList) -> float | None:
        return ui.measure_text(self.label, self.style) + 2 * self.padding if self.fit_label else None

    def measure_height(self, ui: DrawList, width: float) -> float:
        return BUTTON_HEIGHT

    def draw(self, ui: DrawList, rect: Rect) -> None:
        hovered = self.enabled and ui.add_button(self.id, rect, Handlers(self.on_press))
        colour = theme.INK if self.enabled else theme.DIVIDER
        if self.background:
            ui.draw_rect(rect, self.background, theme.CORNER)
        if self.filled:
            ui.draw_rect(rect, theme.scale_alpha(colour, 0.85 if hovered else 1), theme.CORNER)
        elif hovered:
            ui.draw_rect(rect, theme.TINT, theme.CORNER)
        if self.framed and not self.filled:
            ui.draw_rect(rect, theme.SEPIA if self.enabled else theme.DIVIDER, theme.CORNER, stroke=1)
        label, colour = self.label, theme.PAPER if self.filled else colour
        if not self.fit_label:
            label = ui.truncate_text(label, self.style, rect.width - 2 * self.padding)
        ui.draw_text(*rect.centre, label, self.style, colour, CENTRE)
        if self.checked:
            ui.draw_polygon(rect.right - 18, rect.centre[1], indicators.CHECK_MARK, colour)
        draw_focus_ring(ui, self.id, rect)


@frozen
class CustomButton(Widget):
    """A button whose face is drawn by `paint(ui, rect)`, over a hover fill and an outline if `framed`."""

    id: ButtonId
    paint: Callable[[DrawList, Rect], object]
    on_press: Callback
    framed: bool = True

    def draw(self, ui: DrawList, rect: Rect) -> None:
        hovered = ui.add_button(self.id, rect, Handlers(self.on_press))
        if self.framed:
            if hovered:
                ui.draw_rect(rect, theme.TINT, theme.CORNER)
            ui.draw_rect(rect, theme.DIVIDER, theme.CORNER, stroke=1)
        self.paint(ui, rect)
        draw_focus_ring(ui, self.id, rect)


@frozen
class Switch(Widget):
    """A framed button with `label` and a sliding knob, which is at the right if `is_on`."""

    id: ButtonId
    label: str
    is_on: bool
    on_press: Callback

    def draw(self, ui: DrawList, rect: Rect) -> None:
        CustomButton(self.id, self._paint, self.on_press).draw(ui, rect)

    def _paint(self, ui: DrawList, rect: Rect) -> None:
        track = Rect(rect.right - 42, rect.centre[1] - 9, 34, 18)
        ui.draw_text(rect.x + 10, rect.centre[1], self.label, theme.BODY, theme.INK)
        ui.draw_rect(track, theme.INK if self.is_on else theme.DIVIDER, corner=9)
        ui.draw_arc(track.right - 9 if self.is_on else track.x + 9, rect.centre[1], 7, theme.IVORY)


@frozen
class Tabs[Key: Hashable](Widget):
    """A row of buttons of which one is selected, with the ids `(*id, key)`. The wheel moves the selection."""

    id: ButtonId
    labels: Mapping[Key, str]
    selected: Key
    on_select: Callable[[Key], object]
    style: theme.TextStyle = theme.BODY
    gap: float = 7

    def measure_height(self, ui: DrawList, width: float) -> float:
        return BUTTON_HEIGHT

    def draw(self, ui: DrawList, rect: Rect) -> None:
        cells = rect.split_columns(len(self.labels), self.gap)
        for (key, label), cell in zip(self.labels.items(), cells, strict=True):
            tab = Button(
                (*self.id, key), label, partial(self.on_select, key), self.style, key == self.selected
            )
            tab.draw(ui, cell)
            ui.handlers[tab.id] = Handlers(tab.on_press, on_wheel=self._select_adjacent)

    def _select_adjacent(self, step: int) -> None:
        keys = list(self.labels)
        index = keys.index(self.selected) - step if self.selected in keys else 0
        self.on_select(keys[min(max(index, 0), len(keys) - 1)])


@frozen
class Stepper(Widget):
    """`content` between arrows that call `on_step` with -1 and 1. Their ids are `(*id, step)`."""

    id: ButtonId
    content: Widget
    on_step: Callable[[int], object]
    framed: bool = False
    arrow_width: float = 26

    def measure_height(self, ui: DrawList, width: float) -> float:
        return BUTTON_HEIGHT

    def draw(self, ui: DrawList, rect: Rect) -> None:
        for step, arrow, x in ((-1, "‹", rect.x), (1, "›", rect.right - self.arrow_width)):  # noqa: RUF001
            button = Button(
                (*self.id, step), arrow, partial(self.on_step, step), theme.LARGE, framed=self.framed
            )
            button.draw(ui, rect._replace(x=x, width=self.arrow_width))
        self.content.draw_in(ui, rect.centre_rect(rect.width - 2 * self.arrow_width, rect.height))


def create_primary_button(button_id: ButtonId, label: str, on_press: Callback, width: float = 104) -> Button:
    return Button(button_id, label, on_press, theme.STRONG, filled=True, width=width)


def draw_focus_ring(ui: DrawList, button_id: ButtonId, rect: Rect) -> None:
    if ui.focus == button_id:
        ui.draw_rect(rect.inset(-3), theme.ALARM, theme.CORNER + 3, stroke=2)
