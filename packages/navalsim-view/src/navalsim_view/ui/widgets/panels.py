"""The panels and dialogs that are the root of a menu's widget tree."""

from collections.abc import Sequence

from attrs import evolve, frozen

from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import CENTRE, DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.widgets.buttons import Button
from navalsim_view.ui.widgets.labels import NO_MESSAGE, Label, Paragraph, StatusMessage
from navalsim_view.ui.widgets.layout import Column, Padding, Row, Widget

PAD = 24
BOTTOM_MARGIN = 18

_DIALOG_WIDTH, _DIALOG_BUTTON_WIDTH, _MAX_DIALOG_LINES = 560, 122, 5


@frozen
class Panel(Widget):
    """A light panel around `child`, centred in the window. It fills the window where `child` stretches."""

    child: Widget
    title: str = ""
    dim_background: bool = False
    bottom_margin: float | None = None
    """If given, the panel is lowered to this distance from the window's bottom edge."""

    def draw(self, ui: DrawList, rect: Rect) -> None:
        content, available = Padding(self.child, PAD, PAD, PAD), rect.inset(theme.MARGIN)
        width = min(self.width or available.width, rect.width)
        frame = rect.centre_rect(width, self.height or content.get_height(ui, width) or available.height)
        if self.bottom_margin is not None:
            frame = frame._replace(y=max(rect.bottom - self.bottom_margin - frame.height, frame.y))
        if self.dim_background:
            ui.draw_rect(ui.bounds, theme.SHADOW)
        ui.draw_rect(frame.translate(0, 4), theme.SHADOW, 8, blur=12)
        ui.draw_rect(frame, theme.PAPER, theme.CORNER)
        draw_double_border(ui, frame)
        if self.title:
            draw_title(ui, frame, self.title)
        content.draw(ui, frame)


@frozen
class Dialog(Widget):
    """A panel low in the window, with `text`, an optional `field` and `buttons`. The last is the primary."""

    title: str
    text: str
    buttons: Sequence[Button]
    status: StatusMessage = NO_MESSAGE
    field: Widget | None = None
    dim_background: bool = False

    def draw(self, ui: DrawList, rect: Rect) -> None:
        buttons = [
            evolve(button, width=_DIALOG_BUTTON_WIDTH, filled=button is self.buttons[-1])
            for button in self.buttons
        ]
        content = [
            Padding(Label(self.title, theme.HEADING, align=CENTRE, height=28), bottom=8),
            Paragraph(self.text, align=CENTRE, max_lines=_MAX_DIALOG_LINES),
            self.field and Padding(self.field, top=8, bottom=6),
            Padding(self.status.create_paragraph(_MAX_DIALOG_LINES, 17, CENTRE), top=4, bottom=10),
            Row(buttons, gap=7),
        ]
        Panel(Column(content), "", self.dim_background, 0.1 * rect.height, width=_DIALOG_WIDTH).draw(ui, rect)


def draw_double_border(ui: DrawList, frame: Rect) -> None:
    ui.draw_rect(frame.inset(6), theme.SEPIA, stroke=1)
    ui.draw_rect(frame.inset(9), theme.DIVIDER, stroke=1)


def draw_title(ui: DrawList, frame: Rect, title: str) -> None:
    """Draw `title` on the top edge of `frame`."""
    rect = frame.centre_rect(ui.measure_text(title, theme.CAPTION) + 36, 22)._replace(y=frame.y - 4)
    ui.draw_rect(rect, theme.INK, theme.CORNER)
    ui.draw_text(*rect.centre, title, theme.CAPTION, theme.BRASS, CENTRE)
