"""Axis-aligned rectangles, in points from the top left corner of the window."""

from typing import NamedTuple


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def inset(self, margin: float) -> Rect:
        return Rect(self.x + margin, self.y + margin, self.width - 2 * margin, self.height - 2 * margin)

    def translate(self, dx: float, dy: float) -> Rect:
        return Rect(self.x + dx, self.y + dy, self.width, self.height)

    def centre_rect(self, width: float, height: float) -> Rect:
        """Return a rectangle of `width` by `height` with the same centre as this one."""
        return Rect(self.x + (self.width - width) / 2, self.y + (self.height - height) / 2, width, height)

    def split_columns(self, count: int, gap: float = 0) -> list[Rect]:
        width = (self.width - gap * (count - 1)) / count
        return [Rect(self.x + (width + gap) * index, self.y, width, self.height) for index in range(count)]

    def contains(self, x: float, y: float) -> bool:
        return self.x <= x < self.right and self.y <= y < self.bottom

    def overlaps(self, other: Rect) -> bool:
        x, y, width, height = self
        return x - other.width < other.x < x + width and y - other.height < other.y < y + height
