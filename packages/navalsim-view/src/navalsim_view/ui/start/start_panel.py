"""The start screen's widgets: the title and a column of entries, on a gradient at the left."""

from collections.abc import Sequence

from attrs import frozen

from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import ButtonId, DrawList, Handlers
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.widgets.buttons import Callback
from navalsim_view.ui.widgets.labels import Label, ProgressBar
from navalsim_view.ui.widgets.layout import Children, Column, Row, Spacer, Widget

TITLE = "Naval Gaming"

_COLUMN_WIDTH, _MAX_ENTRY_HEIGHT, _FOOTER_HEIGHT, _INDENT = 340, 46, 28, 22
_FULL_LAYOUT_HEIGHT = 560
"""Below this window height, the title is smaller and has no subtitle."""
_GRADIENT_WIDTH, _GRADIENT_BAND_COUNT, _GRADIENT_OPACITY = 640, 128, 0.86
_DIAMOND = ((-5.0, 0.0), (0.0, -5.0), (5.0, 0.0), (0.0, 5.0))


@frozen
class Entry(Widget):
    """One line of the main menu. Its `description` is shown while it has the focus."""

    key: str
    label: str
    description: str
    on_press: Callback
    enabled: bool = True
    style: theme.TextStyle = theme.MENU_ENTRY

    @property
    def id(self) -> ButtonId:
        return (self.key,)

    def draw(self, ui: DrawList, rect: Rect) -> None:
        colour, y = theme.IVORY if self.enabled else theme.scale_alpha(theme.GREY, 0.4), rect.centre[1]
        if self.enabled:
            ui.add_button(self.id, rect.inset(1), Handlers(self.on_press))
        if ui.focus == self.id:
            colour = theme.BRASS
            ui.draw_rect(rect.inset(1), theme.scale_alpha(theme.BRASS, 0.13), theme.CORNER)
            ui.draw_polygon(rect.x + _INDENT / 2 + 1, y, _DIAMOND, colour)
        label = ui.truncate_text(self.label, self.style, rect.width - _INDENT)
        ui.draw_text(rect.x + _INDENT + 2, y, label, self.style, colour)


@frozen
class StartPanel(Widget):
    entries: Sequence[Entry]
    profile_name: str
    on_profile: Callback
    on_quit: Callback
    warm_up_progress: float = 1.0

    def draw(self, ui: DrawList, rect: Rect) -> None:
        _draw_gradient(ui, rect)
        is_full = rect.height >= _FULL_LAYOUT_HEIGHT
        margin = 0.07 * rect.height if is_full else theme.MARGIN
        column = Rect(margin, margin, _COLUMN_WIDTH, rect.height - 2 * margin)
        title_height = 150 if is_full else 44
        _draw_title(ui, column.x + _INDENT, column.y + title_height * 0.35, is_full)
        footer = [
            Entry(
                "profile",
                f"Profile: {self.profile_name}",
                "Change profile.",
                self.on_profile,
                style=theme.STRONG,
            ),
            Entry("quit", "Quit", "", self.on_quit, style=theme.STRONG, width=80),
        ]
        available_height = column.height - title_height - 2 * _FOOTER_HEIGHT
        entries_height = min(_MAX_ENTRY_HEIGHT * len(self.entries), available_height)
        description = next(
            (entry.description for entry in (*self.entries, *footer) if entry.id == ui.focus), ""
        )
        status: Children = [_INDENT + 2, Label(description, theme.BODY, theme.GREY, truncate=False)]
        rows: Children = [
            title_height,
            Column(self.entries, height=entries_height),
            Row(status, height=_FOOTER_HEIGHT),
            Spacer(),
            Row(footer, gap=4, height=_FOOTER_HEIGHT),
        ]
        Column(rows).draw(ui, column)
        if self.warm_up_progress < 1:
            area = Rect(rect.right - margin - 200, column.bottom - _FOOTER_HEIGHT, 200, _FOOTER_HEIGHT)
            ui.draw_rect(area.inset(-8), theme.PAPER, theme.CORNER)
            label = Label("Preparing the simulation", theme.SMALL, theme.SEPIA)
            Column([label, ProgressBar(self.warm_up_progress)], gap=4).draw(ui, area)


def _draw_gradient(ui: DrawList, rect: Rect) -> None:
    bands = rect._replace(width=min(_GRADIENT_WIDTH, 0.75 * rect.width)).split_columns(_GRADIENT_BAND_COUNT)
    for index, band in enumerate(bands):
        fraction = index / _GRADIENT_BAND_COUNT
        ui.draw_rect(band, theme.scale_alpha(theme.INK, _GRADIENT_OPACITY * (1 - fraction**2) ** 2))


def _draw_title(ui: DrawList, x: float, y: float, is_full: bool) -> None:
    width = ui.draw_text(x, y, TITLE, theme.TITLE if is_full else theme.COMPACT_TITLE, theme.IVORY)
    if is_full:
        ui.draw_rect(Rect(x + 2, y + 42, width - 2, 1), theme.BRASS)
        ui.draw_text(x + 2, y + 62, "Wind, powder and nerve in the age of sail", theme.NOTICE, theme.BRASS)
