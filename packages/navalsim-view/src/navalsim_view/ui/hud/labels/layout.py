"""Assigns each label a non-overlapping slot beside its ship.

A label keeps its slot, so it moves only with its ship. When obstructed, it fades out and then fades in at a
free slot. No label is stacked beyond another ship, so the labels of a line keep the order of its ships.
"""

import math
from collections.abc import Hashable
from typing import NamedTuple

from attrs import define

from navalsim_view.ui.draw.rect import Rect


class _StackedSlot(NamedTuple):
    tier: int
    """0 is just above the masthead, and -1 just below the hull."""
    shift: int
    """-1, 0 or 1: left of, centred on or right of the leader line."""


class _SideSlot(NamedTuple):
    height_fraction: float
    offset: int
    """In leader lengths, positive to the right."""


type _Slot = _StackedSlot | _SideSlot

_SLOTS: list[_Slot] = [
    *(_StackedSlot(tier, shift) for tier in (0, 1, -1) for shift in (0, -1, 1)),
    *(_SideSlot(fraction, offset) for offset in (1, -1, 3, -3) for fraction in (0.5, 0.25)),
    *(_StackedSlot(tier, shift) for tier in (2, 3, -2, 4, -3, 5) for shift in (0, -1, 1)),
    *(_SideSlot(fraction, offset) for offset in (6, -6) for fraction in (0.5, 0.25, 0.75)),
]
"""In order of preference."""
_TIER_HEIGHT, _LEADER_LENGTH, _CORNER_INSET, _EDGE_MARGIN = 29, 10, 6, 2
_SHOW_GAP, _HIDE_GAP = 7, 3
"""A label needs a clearance of `_SHOW_GAP` to appear, and fades out below `_HIDE_GAP`."""
_FADE_S, _RETRY_S, _RECHECK_S = 0.25, 0.4, 5.0
"""The fade duration, the delay before retrying placement, and the interval between seeking a better slot."""
_STALE_S = 0.8


class LabelRequest[Form](NamedTuple):
    anchor: Rect
    """The screen bounds of the labelled object."""
    content: Form
    size: tuple[float, float]


class PlacedLabel[Form](NamedTuple):
    rect: Rect
    content: Form
    opacity: float


@define
class _LabelState[Form]:
    content: Form
    size: tuple[float, float]
    slot: _Slot
    shown_at_s: float
    checked_at_s: float
    expires_at_s: float = math.inf


class LabelLayout[Key: Hashable, Form]:
    """Keeps label slots between frames. In the first frame, or after `_STALE_S`, there is no fade-in."""

    def __init__(self) -> None:
        self._labels: dict[Key, _LabelState[Form]] = {}
        self._retry_at_s: dict[Key, float] = {}
        self._last_s = -math.inf

    def arrange(
        self,
        now_s: float,
        bounds: Rect,
        requests: dict[Key, LabelRequest[Form]],
        blocked: list[Rect],
        ship_rects: list[Rect],
    ) -> dict[Key, PlacedLabel[Form]]:
        """Place `requests` in priority order, avoiding each other, `blocked` and if possible `ship_rects`."""
        continuous, self._last_s = 0 <= now_s - self._last_s < _STALE_S, now_s
        if not continuous:
            self._labels, self._retry_at_s = {}, {}
        labels = self._labels = {
            key: entry for key in requests if (entry := self._labels.get(key)) and entry.expires_at_s > now_s
        }
        rects = {
            key: _get_slot_rect(bounds, requests[key].anchor, entry.size, entry.slot)
            for key, entry in labels.items()
        }
        self._resolve_overlaps(now_s, bounds, requests, rects, blocked, ship_rects)

        solids = [*blocked, *ship_rects]
        for rank, (key, request) in enumerate(requests.items()):
            label = labels.get(key)
            if label is None and now_s >= self._retry_at_s.get(key, 0):
                self._retry_at_s[key] = now_s + _RETRY_S
                slot = _find_free_slot(bounds, request, [*solids, *rects.values()], solids)
                if slot is None and rank == 0:
                    slot = _find_free_slot(bounds, request, blocked, [])
                if slot is not None:
                    rect = _get_slot_rect(bounds, request.anchor, request.size, slot)
                    for other_key in [
                        other_key for other_key, entry in rects.items() if entry.overlaps(rect)
                    ]:
                        del rects[other_key], labels[other_key]
                    labels[key] = _LabelState(
                        request.content, request.size, slot, now_s if continuous else -math.inf, now_s
                    )
                    rects[key] = rect
            elif label and label.slot is not _SLOTS[0] and now_s > label.checked_at_s + _RECHECK_S:
                label.checked_at_s, others = (
                    now_s,
                    (entry for other_key, entry in rects.items() if other_key != key),
                )
                if _find_free_slot(bounds, request, [*solids, *others], solids, 2 * _SHOW_GAP) is _SLOTS[0]:
                    label.expires_at_s = min(label.expires_at_s, now_s + _FADE_S)
        return {
            key: PlacedLabel(
                rects[key],
                entry.content,
                min(now_s - entry.shown_at_s, entry.expires_at_s - now_s, _FADE_S) / _FADE_S,
            )
            for key, entry in labels.items()
        }

    def _resolve_overlaps(
        self,
        now_s: float,
        bounds: Rect,
        requests: dict[Key, LabelRequest[Form]],
        rects: dict[Key, Rect],
        blocked: list[Rect],
        ship_rects: list[Rect],
    ) -> None:
        """Remove or fade out obstructed labels. Of two that overlap, the later in `requests` is removed."""
        first_key, obstacles = next(iter(requests), None), [*blocked, *_get_margin_rects(bounds)]
        for key, rect in list(rects.items()):
            label, request, gap = self._labels[key], requests[key], _measure_gap(rect, obstacles, _HIDE_GAP)
            obstacles.append(rect)
            if gap < 0:
                del rects[key], self._labels[key]
                self._retry_at_s[key] = now_s + _RETRY_S * (key != first_key)
            elif (
                gap < _HIDE_GAP
                or (key != first_key and _measure_gap(rect, ship_rects, -_SHOW_GAP) < -_SHOW_GAP)
                or (
                    key != first_key
                    and _is_beyond_barrier(rect, request.anchor, [*blocked, *ship_rects], _SHOW_GAP)
                )
                or request[1:] != (label.content, label.size)
            ):
                label.expires_at_s = min(label.expires_at_s, now_s + _FADE_S)


def _find_free_slot[Form](
    bounds: Rect,
    request: LabelRequest[Form],
    obstacles: list[Rect],
    barriers: list[Rect],
    min_gap: float = _SHOW_GAP,
) -> _Slot | None:
    """Return the first slot that is `min_gap` from `obstacles` and not beyond one of `barriers`, or None."""
    obstacles = [*obstacles, *_get_margin_rects(bounds)]
    for slot in _SLOTS:
        rect = _get_slot_rect(bounds, request.anchor, request.size, slot)
        if _measure_gap(rect, obstacles, min_gap) >= min_gap and not _is_beyond_barrier(
            rect, request.anchor, barriers
        ):
            return slot
    return None


def _is_beyond_barrier(rect: Rect, anchor: Rect, barriers: list[Rect], tolerance: float = 0) -> bool:
    """Return True if the vertical leader line from `rect` to `anchor` crosses one of `barriers`."""
    top, bottom = min(rect.bottom, anchor.bottom), max(rect.y, anchor.y)
    if bottom <= top:  # `rect` is at the side of `anchor`
        return False
    leader = Rect(anchor.centre[0], top, 0, bottom - top)
    others = [barrier for barrier in barriers if barrier != anchor]
    return _measure_gap(leader, others, -tolerance) < -tolerance


def _get_margin_rects(bounds: Rect) -> tuple[Rect, Rect]:
    """Return obstacle rectangles above and below `bounds`."""
    return Rect(0, -1e6, bounds.width, 1e6), Rect(0, bounds.height, bounds.width, 1e6)


def _measure_gap(rect: Rect, obstacles: list[Rect], max_gap: float) -> float:
    """Return the distance from `rect` to the nearest of `obstacles`, up to `max_gap`; negative on overlap."""
    left, top, rect_width, rect_height = rect
    right, bottom, gap = left + rect_width, top + rect_height, max_gap
    for x, y, width, height in obstacles:
        if y - bottom < gap and top - (y + height) < gap and x - right < gap and left - (x + width) < gap:
            gap = max(y - bottom, top - (y + height), x - right, left - (x + width))
    return gap


def _get_slot_rect(bounds: Rect, anchor: Rect, size: tuple[float, float], slot: _Slot) -> Rect:
    (width, height), (x, y, anchor_width, anchor_height) = size, anchor
    if isinstance(slot, _StackedSlot):
        tier, shift = slot
        x += (anchor_width - width) / 2 + shift * (width / 2 - _CORNER_INSET)
        y += (
            -_LEADER_LENGTH - height if tier >= 0 else anchor_height + _LEADER_LENGTH - _TIER_HEIGHT
        ) - tier * _TIER_HEIGHT
    else:
        fraction, offset = slot
        x += offset * _LEADER_LENGTH + (anchor_width if offset > 0 else -width)
        y += fraction * anchor_height - height / 2
    return Rect(min(max(x, _EDGE_MARGIN), bounds.width - width - _EDGE_MARGIN), y, width, height)
