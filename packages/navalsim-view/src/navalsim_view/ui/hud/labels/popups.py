"""Positions cards, banners and the pause menu so that they cover neither the target nor its label."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.rect import Rect

type PopupSizes = Mapping[str, tuple[float, float]]
"""The width and height of each popup by name, in order of priority."""

_GAP = 4
_LABEL_SIZE = (250, 50)
"""The area above the target that is kept free for its label."""
_CLEARANCE = 24
"""A new position keeps this extra distance from the target, so that small movements do not displace it."""
_TARGET_COST, _INSTRUMENT_COST, _OWN_SHIP_COST = 1000.0, 100.0, 0.05
"""Costs per square point covered. A point of distance from the top centre costs 1. Tuning guesses."""


class PopupLayout:
    """A popup keeps its position until it is obstructed and another position is entirely free."""

    def __init__(self) -> None:
        self.rects: dict[str, Rect] = {}

    def arrange(
        self,
        sizes: PopupSizes,
        bounds: Rect,
        instruments: Sequence[Rect],
        target: Rect | None,
        own_ship: Rect | None,
    ) -> None:
        """Update `rects`. `target` and `own_ship` are the screen bounds of those ships, if in view."""
        previous, self.rects = self.rects, {}
        protected = [target, _get_label_area(target)] if target else []
        for name, (width, height) in sizes.items():
            obstacles = [rect for rect in (*instruments, *self.rects.values()) if rect.height]
            rect = previous.get(name)
            rect = rect._replace(height=height) if rect and rect.width == width else None
            if not (rect and _is_free(rect, bounds, [*obstacles, *protected])):
                best = _find_best_rect(width, height, bounds, obstacles, protected, own_ship)
                if not (rect and _is_free(rect, bounds, obstacles)) or _is_free(best, bounds, protected):
                    rect = best
            self.rects[name] = rect


def _get_label_area(target: Rect) -> Rect:
    return target.centre_rect(*_LABEL_SIZE)._replace(y=target.y - _LABEL_SIZE[1])


def _is_free(rect: Rect, bounds: Rect, obstacles: Sequence[Rect]) -> bool:
    return bounds.contains(rect.right, rect.bottom) and not any(map(rect.overlaps, obstacles))


def _find_best_rect(
    width: float,
    height: float,
    bounds: Rect,
    obstacles: list[Rect],
    protected: list[Rect],
    own_ship: Rect | None,
) -> Rect:
    """Return the cheapest rectangle that is centred or at a side, and just above or below an obstacle."""
    content, padded = bounds.inset(theme.MARGIN), [rect.inset(-_CLEARANCE) for rect in protected]
    edges = [y for rect in (*obstacles, *padded) for y in (rect.bottom + _GAP, rect.y - _GAP - height)]
    xs = content.centre[0] - width / 2, content.x, content.right - width
    ys = np.clip([content.y, *edges], content.y, content.bottom - height)
    corners = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)

    def measure_overlap(rects: Sequence[Rect]) -> NDArray[np.float64]:
        boxes = np.reshape(rects, (-1, 1, 4))
        ends = np.minimum(corners + np.array([width, height]), boxes[..., :2] + boxes[..., 2:])
        extents = np.maximum(ends - np.maximum(corners, boxes[..., :2]), 0)
        return np.asarray(extents.prod(axis=-1).sum(axis=0))

    costs = np.hypot(*(corners - (xs[0], content.y)).T)
    costs += _TARGET_COST * measure_overlap(protected) + measure_overlap(padded)
    costs += _INSTRUMENT_COST * measure_overlap(obstacles)
    costs += _OWN_SHIP_COST * measure_overlap([own_ship] if own_ship else [])
    x, y = corners[costs.argmin()].tolist()
    return Rect(x, y, width, height)
