"""Scrolling columns and lists. They scroll by whole items, so that nothing needs clipping."""

from bisect import bisect
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import accumulate

from attrs import frozen

from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import ButtonId, DrawList, Handlers, ScrollArea
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.widgets.buttons import BUTTON_HEIGHT, CustomButton, draw_focus_ring
from navalsim_view.ui.widgets.layout import Padding, Widget

_BAR_WIDTH, _BAR_GAP, _MIN_THUMB_HEIGHT = 10, 8, 24


@frozen
class ScrollView(Widget):
    """A column of which only the `children` that fit are drawn. `id` is that of its scroll bar.

    It scrolls by the wheel, by the scroll bar, and when the focus moves past the first or last visible child.
    """

    id: ButtonId
    children: Sequence[Widget]
    gap: float = 6
    follow_end: bool = False
    """If true, it starts at the end, and stays there as children are added unless it is scrolled up."""

    def draw(self, ui: DrawList, rect: Rect) -> None:
        width = rect.width - _BAR_WIDTH - _BAR_GAP
        heights = [min(child.get_height(ui, width) or BUTTON_HEIGHT, rect.height) for child in self.children]
        max_offset = len(heights) - self._count_fitting(reversed(heights), rect.height)
        offsets, default_offset = ui.scroll_offsets, max_offset * self.follow_end
        offset = min(offsets.get(self.id, default_offset), max_offset)

        def scroll_to(index: int) -> bool:
            offsets[self.id] = index = min(max(index, 0), max_offset)
            if index == default_offset:
                del offsets[self.id]
            return index != offset

        y = rect.y
        for index in range(offset, offset + self._count_fitting(heights[offset:], rect.height)):
            self.children[index].draw_in(ui, Rect(rect.x, y, width, heights[index]))
            y += heights[index] + self.gap
        ui.scroll_areas[self.id] = ScrollArea(rect, lambda count: scroll_to(offset + count))
        if max_offset:
            bar = rect._replace(x=rect.right - _BAR_WIDTH, width=_BAR_WIDTH)
            self._draw_bar(ui, bar, offset, max_offset, scroll_to)

    def _count_fitting(self, heights: Iterable[float], available: float) -> int:
        return bisect(list(accumulate(height + self.gap for height in heights)), available + self.gap)

    def _draw_bar(
        self, ui: DrawList, bar: Rect, offset: int, max_offset: int, scroll_to: Callable[[int], bool]
    ) -> None:
        visible_fraction = 1 - max_offset / len(self.children)
        thumb_height = max(bar.height * visible_fraction, min(_MIN_THUMB_HEIGHT, bar.height / 2))
        item_travel = (bar.height - thumb_height) / max_offset
        handlers = Handlers(
            on_drag=lambda _, y: scroll_to(round((y - bar.y - thumb_height / 2) / item_travel))
        )
        colour = theme.INK if ui.add_button(self.id, bar, handlers) else theme.SEPIA
        ui.draw_rect(bar, theme.TINT, theme.CORNER)
        ui.draw_rect(bar._replace(y=bar.y + offset * item_travel, height=thumb_height), colour, theme.CORNER)
        draw_focus_ring(ui, self.id, bar)


@frozen
class ListView(Widget):
    """A scrolling list whose `rows` are buttons with the ids `(*id, index)`."""

    id: ButtonId
    rows: Sequence[Widget]
    selected_index: int | None
    on_select: Callable[[int], object]
    row_height: float = BUTTON_HEIGHT

    def draw(self, ui: DrawList, rect: Rect) -> None:
        buttons = [
            CustomButton(
                (*self.id, index),
                partial(self._draw_row, index),
                partial(self.on_select, index),
                height=self.row_height,
            )
            for index in range(len(self.rows))
        ]
        ScrollView(self.id, buttons).draw(ui, rect)

    def _draw_row(self, index: int, ui: DrawList, rect: Rect) -> None:
        if index == self.selected_index:
            ui.draw_rect(rect, theme.SELECTED, theme.CORNER)
        Padding(self.rows[index], 10).draw(ui, rect)
