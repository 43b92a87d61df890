"""The base class of widgets, and the containers that position them. Sizes are in points."""

import math
from collections.abc import Callable, Sequence

from attrs import field, frozen

from navalsim_view.ui.draw.draw_list import DrawList
from navalsim_view.ui.draw.rect import Rect

TOP, MIDDLE = 0.0, 0.5

type Children = Sequence[Widget | float | None]
"""The items of a row or column. A number is a fixed gap, and None is omitted."""


@frozen
class Widget:
    """A `width` or `height` of None means the size of the content, or else all the available space."""

    width: float | None = field(default=None, kw_only=True)
    height: float | None = field(default=None, kw_only=True)

    def draw(self, ui: DrawList, rect: Rect) -> None:
        """Draw the widget so that it fills `rect`, and register its input callbacks with `ui`."""

    def measure_width(self, ui: DrawList) -> float | None:
        """Return the width of the content, or None if it stretches."""
        return None

    def measure_height(self, ui: DrawList, width: float) -> float | None:
        """Return the height of the content at `width`, or None if it stretches."""
        return None

    def get_width(self, ui: DrawList) -> float | None:
        return self.measure_width(ui) if self.width is None else self.width

    def get_height(self, ui: DrawList, width: float) -> float | None:
        return self.measure_height(ui, self.width or width) if self.height is None else self.height

    def draw_in(self, ui: DrawList, cell: Rect, align: float = MIDDLE) -> None:
        """Draw the widget at its own size, limited to `cell`: centred in x, and by `align` in y."""
        width = _limit_size(self.get_width(ui), cell.width)
        height = _limit_size(self.get_height(ui, width), cell.height)
        x, y = cell.x + (cell.width - width) / 2, cell.y + (cell.height - height) * align
        self.draw(ui, Rect(x, y, width, height))


class Spacer(Widget):
    """Empty space, which takes a share of what is left in its row or column."""


@frozen
class Canvas(Widget):
    """A widget that is drawn by a function."""

    paint: Callable[[DrawList, Rect], object]

    def draw(self, ui: DrawList, rect: Rect) -> None:
        self.paint(ui, rect)


@frozen
class Row(Widget):
    """Lays out `children` from left to right. Those without a width share the remaining space equally."""

    children: Children
    gap: float = 0
    align: float = MIDDLE

    def measure_width(self, ui: DrawList) -> float | None:
        return _sum_sizes([child.get_width(ui) for child in _to_widgets(self.children, "width")], self.gap)

    def measure_height(self, ui: DrawList, width: float) -> float | None:
        heights = (child.get_height(ui, size) for child, _, size in self._arrange(ui, width))
        return max((height for height in heights if height is not None), default=None)

    def draw(self, ui: DrawList, rect: Rect) -> None:
        for child, offset, width in self._arrange(ui, rect.width):
            child.draw_in(ui, Rect(rect.x + offset, rect.y, width, rect.height), self.align)

    def _arrange(self, ui: DrawList, width: float) -> list[tuple[Widget, float, float]]:
        return _distribute(
            _to_widgets(self.children, "width"), lambda child: child.get_width(ui), width, self.gap
        )


@frozen
class Column(Widget):
    """Lays out `children` from top to bottom. Those without a height share the remaining space equally."""

    children: Children
    gap: float = 0

    def measure_height(self, ui: DrawList, width: float) -> float | None:
        children = _to_widgets(self.children, "height")
        return _sum_sizes([child.get_height(ui, width) for child in children], self.gap)

    def draw(self, ui: DrawList, rect: Rect) -> None:
        children = _to_widgets(self.children, "height")
        cells = _distribute(children, lambda child: child.get_height(ui, rect.width), rect.height, self.gap)
        for child, offset, height in cells:
            child.draw_in(ui, Rect(rect.x, rect.y + offset, rect.width, height))


@frozen
class Grid(Widget):
    """Lays out `children` in equal cells: row by row, or column by column if `row_count` is given."""

    children: Sequence[Widget]
    column_count: int
    row_height: float
    column_gap: float = 0
    row_gap: float = 0
    row_count: int | None = None

    def measure_height(self, ui: DrawList, width: float) -> float:
        row_count = self.row_count or math.ceil(len(self.children) / self.column_count)
        return row_count * (self.row_height + self.row_gap) - self.row_gap

    def draw(self, ui: DrawList, rect: Rect) -> None:
        cells = rect._replace(height=self.row_height).split_columns(self.column_count, self.column_gap)
        for index, child in enumerate(self.children):
            row, column = divmod(index, self.row_count)[::-1] if self.row_count else divmod(index, len(cells))
            child.draw_in(ui, cells[column].translate(0, row * (self.row_height + self.row_gap)))


@frozen
class Stack(Widget):
    """Draws `children` over one another, in order."""

    children: Sequence[Widget | None]

    def draw(self, ui: DrawList, rect: Rect) -> None:
        for child in filter(None, self.children):
            child.draw_in(ui, rect)


@frozen
class Padding(Widget):
    """Surrounds `child` with empty space. `horizontal` applies to both the left and the right."""

    child: Widget
    horizontal: float = 0
    top: float = 0
    bottom: float = 0

    def measure_width(self, ui: DrawList) -> float | None:
        return _sum_sizes([self.child.get_width(ui), 2 * self.horizontal])

    def measure_height(self, ui: DrawList, width: float) -> float | None:
        return _sum_sizes([self.child.get_height(ui, width - 2 * self.horizontal), self.top, self.bottom])

    def draw(self, ui: DrawList, rect: Rect) -> None:
        size = rect.width - 2 * self.horizontal, rect.height - self.top - self.bottom
        self.child.draw_in(ui, Rect(rect.x + self.horizontal, rect.y + self.top, *size))


def _limit_size(size: float | None, available: float) -> float:
    return available if size is None else min(size, available)


def _to_widgets(children: Children, axis: str) -> list[Widget]:
    """Return `children` without None, and with each number replaced by a `Spacer` of that size on `axis`."""
    present = (child for child in children if child is not None)
    return [child if isinstance(child, Widget) else Spacer(**{axis: child}) for child in present]


def _sum_sizes(sizes: Sequence[float | None], gap: float = 0) -> float | None:
    return None if None in sizes else sum(filter(None, sizes)) + gap * (len(sizes) - 1)


def _distribute(
    children: Sequence[Widget], get_size: Callable[[Widget], float | None], length: float, gap: float
) -> list[tuple[Widget, float, float]]:
    """Return (child, offset, size) for each of `children` along an axis of `length`."""
    sizes = [get_size(child) for child in children]
    remaining = max(length - gap * (len(sizes) - 1) - sum(filter(None, sizes)), 0)
    cells, offset = [], 0.0
    for child, fixed_size in zip(children, sizes, strict=True):
        size = remaining / sizes.count(None) if fixed_size is None else fixed_size
        cells.append((child, offset, size))
        offset += size + gap
    return cells
