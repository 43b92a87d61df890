"""Lays out and draws a shipyard page: the stat table, the viewport, the plots and the source text."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from attrs import frozen

from navalsim_view.camera.frame_input import FrameInput
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import ButtonId, DrawContext, DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.shipyard import legend, plots, table, viewport
from navalsim_view.ui.shipyard.class_summary import ClassSummary
from navalsim_view.ui.shipyard.stat_values import DERIVED
from navalsim_view.ui.widgets.buttons import (
    Callback,
    draw_focus_ring,
)
from navalsim_view.ui.widgets.labels import draw_divider
from navalsim_view.ui.widgets.layout import Widget
from navalsim_view.ui.widgets.panels import PAD, draw_title

COMPARE, STOP_COMPARING, POLAR, FIRE = ("compare",), ("alone",), ("polar",), ("fire",)

TABLE_WIDTH, GUTTER = 366, 20

_MAX_SIZE = (1600, 900)
_HEADER_HEIGHT, _LINE_HEIGHT = 46, 15
_SOURCE_LINES = 4
_MAX_SOURCE_CHARS = 1200
"""More characters than `_SOURCE_LINES` lines hold, so the rest need not be laid out."""
_PLOTS: dict[ButtonId, tuple[str, plots.Plot]] = {
    POLAR: ("Speed by heading, kn", plots.draw_polar),
    FIRE: ("Weight of fire, lb", plots.draw_fire_plot),
}


class PageLayout(NamedTuple):
    header: Rect
    table: Rect
    viewport: Rect
    polar: Rect
    fire: Rect
    source: Rect

    @classmethod
    def from_bounds(cls, bounds: Rect) -> Self:
        width, height = min(bounds.width, _MAX_SIZE[0]), min(bounds.height, _MAX_SIZE[1])
        content = bounds.centre_rect(width, height).inset(PAD)
        top, left = content.y + _HEADER_HEIGHT, content.x + TABLE_WIDTH + GUTTER
        source_height = 20 + _SOURCE_LINES * _LINE_HEIGHT
        source = Rect(left, content.bottom - source_height, content.right - left, source_height)
        width, height = 0.225 * content.width, source.y - top - 10
        polar = Rect(content.right - width, top, width, min(height / 2, width + 10))
        return cls(
            content._replace(height=_HEADER_HEIGHT - 12),
            Rect(content.x, top - 4, TABLE_WIDTH, content.bottom - top - legend.HEIGHT),
            Rect(left + 4, top + 4, polar.x - left - GUTTER - 8, height - viewport.CAPTION_HEIGHT - 4),
            polar,
            polar._replace(y=polar.bottom + 6, height=min(height - polar.height - 6, 1.3 * width)),
            source,
        )


@frozen
class ShipyardPage(Widget):
    summaries: tuple[ClassSummary, ...]
    header: Widget
    frame: FrameInput | None
    """None until the simulation is compiled."""
    warm_up_progress: float
    page_index: int
    on_next_page: Callback
    pointer_active: bool
    """Whether the source text is that of the hovered row, instead of the focused one."""

    def draw(self, ui: DrawList, rect: Rect) -> None:
        layout, summaries = PageLayout.from_bounds(rect), self.summaries
        view, source, ships = layout.viewport, layout.source, tuple(summary.ship for summary in summaries)
        viewport.draw_frame(ui, view)
        draw_title(ui, rect.translate(0, 4), "Shipyard")
        self.header.draw(ui, layout.header)
        table.draw_table(ui, layout.table, summaries, self.page_index, self.on_next_page)
        ui.draw_cached(layout.table.x, layout.table.bottom + 6, legend.draw_legend)
        ui.draw_cached(view.x, view.bottom, viewport.draw_caption, ships, view.width)
        if self.frame is None:
            viewport.draw_placeholder(ui, view, ships, self.warm_up_progress)
        elif len(summaries) > 1:
            viewport.draw_class_tags(ui, view, self.frame)
        _draw_plot(ui, POLAR, layout.polar, summaries)
        _draw_plot(ui, FIRE, layout.fire, summaries)
        hovered = ui.get_hovered_button() if self.pointer_active else None
        title, descriptions = _get_source_text(summaries, [hovered, ui.focus])
        ui.draw_cached(source.x, source.y, _draw_source_text, title, descriptions, source.width)


def _draw_plot(ui: DrawList, button: ButtonId, rect: Rect, summaries: tuple[ClassSummary, ...]) -> None:
    title, plot = _PLOTS[button]
    ui.draw_text(rect.x, rect.y + 8, title, theme.CAPTION, theme.SEPIA)
    draw_divider(ui, rect.x, rect.y + 17, rect.width, theme.SEPIA)
    if performances := tuple(summary.performance for summary in summaries if summary.performance):
        legend.draw_mark(ui, rect.right - legend.MARK_WIDTH, rect.y + 8, DERIVED)
        ui.draw_cached(rect.x, rect.y + 20, plot, performances, rect.width, rect.height - 20)
        ui.add_button(button, rect)
        draw_focus_ring(ui, button, rect.inset(-1))


def _get_source_text(
    summaries: tuple[ClassSummary, ...], buttons: Sequence[ButtonId | None]
) -> tuple[str, tuple[str, ...]]:
    """Return (title, text per class) for the first of `buttons` that has a source, else the class notes."""
    sources = {
        row.button: (row.title, tuple(stat.provenance.description if stat else "None." for stat in row.stats))
        for row in table.build_rows(summaries)
    }
    performances = [summary.performance for summary in summaries if summary.performance]
    sources[POLAR] = _PLOTS[POLAR][0], tuple(item.polar_provenance.description for item in performances)
    sources[FIRE] = _PLOTS[FIRE][0], tuple(item.fire_provenance.description for item in performances)
    for button in buttons:
        if button in sources:
            return sources[button]
    return "Point at a figure, or move to it, for its source", tuple(summary.note for summary in summaries)


def _draw_source_text(ctx: DrawContext, title: str, descriptions: tuple[str, ...], width: float) -> None:
    """Draw `title` and `descriptions`, one column per class in its colour, or one if they are equal."""
    ctx.draw_text(0, 6, title, theme.CAPTION, theme.SEPIA)
    draw_divider(ctx, 0, 15, width, theme.SEPIA)
    distinct = dict.fromkeys(descriptions)
    columns = Rect(0, 20, width, 0).split_columns(len(distinct), GUTTER)
    for description, column, colour in zip(distinct, columns, legend.COLOURS, strict=False):
        lines = ctx.wrap_text(description[:_MAX_SOURCE_CHARS], theme.SMALL, column.width)
        lines[_SOURCE_LINES - 1 :] = [" ".join(lines[_SOURCE_LINES - 1 :])]
        for row, line in enumerate(lines):
            text = ctx.truncate_text(line, theme.SMALL, column.width) if row == _SOURCE_LINES - 1 else line
            ctx.draw_text(column.x, column.y + (row + 0.5) * _LINE_HEIGHT, text, theme.SMALL, colour)
