"""The parts of a panel that lists both sides' ships, as the builder and the lobby do."""

from collections.abc import Sequence

from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import RIGHT, DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.widgets import indicators
from navalsim_view.ui.widgets.labels import Border, Label
from navalsim_view.ui.widgets.layout import Canvas, Children, Padding, Row, Widget

PANEL_WIDTH = 1104
FOOTER_HEIGHT = 50
GAP = 7


def create_heading(side: str, name: str, summary: str, summary_offset_y: float = 0) -> Widget:
    """Return a row with the ensign of `side` and `name` at the left, and `summary` at the right."""
    ensign = Canvas(lambda ui, rect: indicators.draw_ensign(ui, rect.x + 1, rect.centre[1], side), width=28)
    summary_label = Label(summary, align=RIGHT, offset_y=summary_offset_y, truncate=False, width=0)
    return Row([ensign, Label(name, theme.HEADING), summary_label], height=32)


def create_side_heading(side: str, summary: str, height: float) -> Widget:
    heading = create_heading(side, f"The {side.capitalize()}", summary, summary_offset_y=2)
    return Padding(Border(Padding(heading, bottom=height - 34), theme.SEPIA), bottom=2)


def create_side_columns(columns: Sequence[Widget], height: float | None = None) -> Widget:
    def draw_separator(ui: DrawList, rect: Rect) -> None:
        ui.draw_rect(Rect(rect.centre[0], rect.y + 6, 1, rect.height - 12), theme.DIVIDER)

    left, right = columns
    return Row([left, Canvas(draw_separator, width=32), right], height=height)


def create_footer(children: Children) -> Widget:
    return Border(Padding(Row(children, GAP, height=34), top=FOOTER_HEIGHT - 34), theme.SEPIA, top=True)
