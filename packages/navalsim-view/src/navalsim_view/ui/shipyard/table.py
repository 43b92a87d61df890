"""The stat table, with one column per class. Rows shrink to fit, and below a minimum height are paginated."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache

from attrs import frozen

from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import RIGHT, ButtonId, DrawContext, DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.shipyard import legend
from navalsim_view.ui.shipyard.class_summary import ClassSummary
from navalsim_view.ui.shipyard.stat_values import StatValue
from navalsim_view.ui.widgets.buttons import (
    Button,
    Callback,
)
from navalsim_view.ui.widgets.labels import draw_divider

NEXT_PAGE = ("more",)

_MIN_ROW_HEIGHT, _MAX_ROW_HEIGHT = 16.0, 26.0
_COLUMN_WIDTH, _DECK_WIDTH, _MARK_LABEL_WIDTH = 96, 86.0, 52


@frozen
class StatRow:
    label: str
    stats: tuple[StatValue | None, ...] = ()
    """One value per class, or empty for a heading row."""
    deck: str = ""

    @property
    def title(self) -> str:
        return f"{self.deck}: {self.label}" if self.deck else self.label

    @property
    def button(self) -> ButtonId:
        return "figure", self.title


@lru_cache(maxsize=4)
def build_rows(summaries: tuple[ClassSummary, ...]) -> tuple[StatRow, ...]:
    armaments = sorted({armament for summary in summaries for armament in summary.guns})
    fire_stats = [
        summary.totals | (summary.performance.stats if summary.performance else {}) for summary in summaries
    ]
    return (
        StatRow("Particulars"),
        *_merge_columns([summary.particulars for summary in summaries]),
        StatRow("Guns by deck, both sides"),
        *(
            StatRow(gun.calibre, tuple(summary.guns.get(gun) for summary in summaries), gun.deck)
            for gun in armaments
        ),
        StatRow("Fire"),
        *_merge_columns(fire_stats),
    )


def draw_table(
    ui: DrawList, rect: Rect, summaries: tuple[ClassSummary, ...], page_index: int, on_next_page: Callback
) -> None:
    """Draw the table of `summaries` in `rect`, on page `page_index` modulo the page count."""
    rows, capacity = build_rows(summaries), math.floor(rect.height / _MIN_ROW_HEIGHT)
    row_height = min(max(rect.height / len(rows), _MIN_ROW_HEIGHT), _MAX_ROW_HEIGHT)
    page_count = 1 if len(rows) <= capacity else math.ceil((len(rows) - 1) / (capacity - 3))
    if page_count > 1:
        start = 1 + page_index % page_count * (capacity - 3)
        heading = next(row for row in rows[start::-1] if not row.stats)
        rows = tuple(dict.fromkeys((heading, *rows[start : start + capacity - 3])))
    for index, row in enumerate(rows):
        if row.stats:
            row_rect = Rect(rect.x - 4, rect.y + index * row_height + 0.25, rect.width + 8, row_height - 0.5)
            if ui.add_button(row.button, row_rect) or ui.focus == row.button:
                ui.draw_rect(row_rect, theme.TINT, theme.CORNER)
            if ui.focus == row.button:
                ui.draw_rect(row_rect._replace(x=row_rect.x - 3, width=3), theme.ALARM)
    names = tuple(summary.ship.label for summary in summaries)
    ui.draw_cached(rect.x, rect.y, _draw_rows, rows, names, rect.width, row_height)
    if page_count > 1:
        label = f"More: {page_index % page_count + 1} of {page_count}"
        button = Button(NEXT_PAGE, label, on_next_page, theme.SMALL_STRONG)
        button.draw(ui, Rect(rect.right - 130, rect.bottom - 26, 130, 22))


def _merge_columns(columns: Sequence[Mapping[str, StatValue]]) -> list[StatRow]:
    return [StatRow(label, tuple(column[label] for column in columns)) for label in columns[0]]


def _draw_rows(
    ctx: DrawContext, rows: tuple[StatRow, ...], names: tuple[str, ...], width: float, row_height: float
) -> None:
    single_class = len(names) == 1
    right_edges = [width - _MARK_LABEL_WIDTH] if single_class else [width - _COLUMN_WIDTH, width]
    for index, row in enumerate(rows):
        y = (index + 0.5) * row_height
        if not row.stats:
            ctx.draw_text(0, (index + 1) * row_height - 8, row.label, theme.CAPTION, theme.SEPIA)
            draw_divider(ctx, 0, (index + 1) * row_height - 1, width, theme.SEPIA)
            continue
        if row.deck and row.deck != rows[index - 1].deck:
            ctx.draw_text(0, y, row.deck, theme.SMALL, theme.SEPIA)
        end = _DECK_WIDTH * bool(row.deck)
        end += ctx.draw_text(end, y, row.label, theme.SMALL, theme.INK)
        for stat, right, colour in zip(row.stats, right_edges, legend.COLOURS, strict=False):
            _draw_stat(
                ctx, end + 6, right, y, stat, colour, show_leader=end < right_edges[0] - legend.MARK_WIDTH
            )
            end = right
            if stat and single_class:
                ctx.draw_text(
                    right + 5, y, legend.MARK_LABELS[stat.provenance.mark], theme.SMALL, theme.SEPIA
                )
    for name, right, colour in zip(() if single_class else names, right_edges, legend.COLOURS, strict=False):
        heading = ctx.truncate_text(name, theme.SMALL_STRONG, _COLUMN_WIDTH - 6)
        ctx.draw_text(right, row_height - 9, heading, theme.SMALL_STRONG, colour, RIGHT)


def _draw_stat(
    ctx: DrawContext,
    left: float,
    right: float,
    y: float,
    stat: StatValue | None,
    colour: theme.Colour,
    show_leader: bool,
) -> None:
    """Draw `stat` and its provenance mark aligned to `right`, with dots from `left` if `show_leader`."""
    end = right - legend.MARK_WIDTH - 5
    if stat:
        legend.draw_mark(ctx, right - legend.MARK_WIDTH, y, stat.provenance.mark)
        text = ctx.truncate_text(stat.text, theme.SMALL_STRONG, end - left + 3)
        end -= ctx.draw_text(end, y, text, theme.SMALL_STRONG, colour, RIGHT)
    else:
        end -= ctx.draw_text(end, y, "—", theme.SMALL, theme.SEPIA, RIGHT)
    for dot in range(math.ceil(left / 6), math.floor(end / 6) * show_leader):
        ctx.draw_arc(6 * dot, y + 4, 0.8, theme.DIVIDER)
