"""Widgets that take no input: text, fills, borders and progress bars."""

import math

from attrs import frozen

from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import LEFT, DrawContext, DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.widgets.layout import Widget

_LINE_SPACING = 1.3


@frozen
class Label(Widget):
    """One line of text, truncated to its width unless `truncate` is false."""

    text: str
    style: theme.TextStyle = theme.BODY
    colour: theme.Colour = theme.INK
    align: float = LEFT
    offset_y: float = 0
    truncate: bool = True

    def measure_height(self, ui: DrawList, width: float) -> float:
        return math.ceil(_LINE_SPACING * self.style.size)

    def draw(self, ui: DrawList, rect: Rect) -> None:
        text = ui.truncate_text(self.text, self.style, rect.width) if self.truncate else self.text
        x, y = rect.x + rect.width * self.align, rect.centre[1] + self.offset_y
        ui.draw_text(x, y, text, self.style, self.colour, self.align)


@frozen
class Paragraph(Widget):
    """Wrapped text. Lines after `max_lines` are omitted, and empty text takes the height of one line."""

    text: str
    style: theme.TextStyle = theme.BODY
    colour: theme.Colour = theme.INK
    align: float = LEFT
    line_height: float = 20
    max_lines: int | None = None

    def measure_height(self, ui: DrawList, width: float) -> float:
        return self.line_height * max(len(self._wrap_text(ui, width)), 1)

    def draw(self, ui: DrawList, rect: Rect) -> None:
        lines = self._wrap_text(ui, rect.width)
        for row, line in enumerate(lines):
            y = rect.centre[1] + self.line_height * (row - (len(lines) - 1) / 2)
            ui.draw_text(rect.x + rect.width * self.align, y, line, self.style, self.colour, self.align)

    def _wrap_text(self, ui: DrawList, width: float) -> list[str]:
        return ui.wrap_text(self.text, self.style, width)[: self.max_lines]


@frozen
class StatusMessage:
    """A message in a panel's footer, in red if `is_error`."""

    text: str = ""
    is_error: bool = False

    def create_paragraph(self, max_lines: int, line_height: float = 14, align: float = LEFT) -> Paragraph:
        colour = theme.ALARM if self.is_error else theme.SEPIA
        return Paragraph(self.text, theme.SMALL_STRONG, colour, align, line_height, max_lines)


NO_MESSAGE = StatusMessage()


@frozen
class Fill(Widget):
    colour: theme.Colour
    corner: float = theme.CORNER

    def draw(self, ui: DrawList, rect: Rect) -> None:
        ui.draw_rect(rect, self.colour, self.corner)


@frozen
class Border(Widget):
    """Draws `child` with a divider inside its bottom edge, or its top edge if `top`."""

    child: Widget
    colour: theme.Colour = theme.ROW_DIVIDER
    top: bool = False

    def measure_height(self, ui: DrawList, width: float) -> float | None:
        return self.child.get_height(ui, width)

    def draw(self, ui: DrawList, rect: Rect) -> None:
        self.child.draw(ui, rect)
        draw_divider(ui, rect.x, rect.y if self.top else rect.bottom - 1, rect.width, self.colour)


@frozen
class ProgressBar(Widget):
    fraction: float

    def measure_height(self, ui: DrawList, width: float) -> float:
        return 4

    def draw(self, ui: DrawList, rect: Rect) -> None:
        ui.draw_rect(rect, theme.TINT, 1)
        ui.draw_rect(rect._replace(width=rect.width * self.fraction), theme.INK, 1)


def create_caption(text: str, width: float | None = None) -> Label:
    return Label(text, theme.CAPTION, theme.SEPIA, width=width)


def draw_divider(
    ctx: DrawContext, x: float, y: float, width: float, colour: theme.Colour = theme.DIVIDER
) -> None:
    ctx.draw_rect(Rect(x, y, width, 1), colour)
