"""Selects the ships to label and their detail levels. Off-screen enemies get an edge arrow."""

import math
from collections.abc import Iterator
from enum import IntEnum, auto

from navalsim_core import Ship
from navalsim_view.camera.frame_input import FrameInput
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.hud.instruments import telescope
from navalsim_view.ui.hud.labels import nameplates
from navalsim_view.ui.hud.labels.layout import LabelLayout, LabelRequest, PlacedLabel
from navalsim_view.ui.hud.labels.nameplates import DetailLevel, Nameplate
from navalsim_view.ui.hud.view_model import HudViewModel
from navalsim_view.ui.widgets import indicators, strings

_MAX_FULL_LABELS = 6
"""With at most this many ships, every label has full detail. With more, only the target's does."""
_NAME_RANGE_M = (220.0, 280.0)
"""The (enter, exit) ranges within which a label shows a name. Other labels show ensign and number."""
_MAX_ARROWS = 3
"""The limit on off-screen arrows. The target has priority, then the nearest enemies."""
_FOREGROUND_RATIO = 0.7
"""A fraction of the followed ship's distance from the camera. A tuning guess."""


class LabelAnchor(IntEnum):
    SHIP = auto()
    LEFT_EDGE = auto()
    RIGHT_EDGE = auto()
    TELESCOPE = auto()


LabelKey = tuple[int, LabelAnchor]
"""A ship index and an anchor. A new anchor makes a new label, so that it fades in instead of jumping."""


class ShipLabels:
    """Draws the ship labels, and keeps their layout between frames."""

    def __init__(self) -> None:
        self.visible: dict[LabelKey, PlacedLabel[Nameplate]] = {}
        self._layout: LabelLayout[LabelKey, Nameplate] = LabelLayout()
        self._named_indices: set[int] = set()

    def draw(
        self,
        ui: DrawList,
        frame: FrameInput,
        model: HudViewModel,
        ship_rects: dict[int, Rect],
        instruments: list[Rect],
    ) -> None:
        """Draw labels that avoid `instruments` and the `ship_rects` of the followed ship and its target."""
        ships, target = frame.state.snapshot.ships, frame.overlays.target_index
        ranges_m = frame.state.snapshot.ranges_m(model.followed).tolist()
        self._named_indices = {
            index
            for index, range_m in enumerate(ranges_m)
            if range_m < _NAME_RANGE_M[index in self._named_indices]
        }
        requests = {
            key: LabelRequest(ship_rect, nameplate, nameplates.measure_size(ui.atlas, nameplate))
            for key, ship_rect, nameplate in self._generate_requests(ui, frame, model, ship_rects, ranges_m)
        }
        # With the camera on board, labels may cover the followed ship.
        protected = (target, model.telescope_target) if model.aboard else (target, model.followed)
        blocked = instruments + [ship_rect for index, ship_rect in ship_rects.items() if index in protected]
        other_rects = [
            ship_rect for index, ship_rect in ship_rects.items() if index not in (*protected, model.followed)
        ]
        self.visible = self._layout.arrange(model.clock_s, ui.bounds, requests, blocked, other_rects)

        for (index, anchor), label in self.visible.items():
            if anchor is LabelAnchor.SHIP:
                _draw_leader_line(ui, label, ship_rects[index])
        for (index, _), label in self.visible.items():
            if label.content.detail is DetailLevel.ARROW:
                _draw_edge_arrow(
                    ui, label, _get_view_bearing_deg(frame, model.followed, index), ranges_m[index]
                )
                continue
            _draw_label(ui, label, ships[index], ranges_m[index])
            if not model.commanding and index != model.followed:
                ui.add_button(("follow", index), label.rect)

    def draw_hovered(self, ui: DrawList, frame: FrameInput, model: HudViewModel) -> None:
        """Redraw the label under the pointer with full detail, on top of its neighbours."""
        for (index, _), (rect, nameplate, _) in self.visible.items():
            if ui.pointer and nameplate.detail is not DetailLevel.FULL and rect.contains(*ui.pointer):
                snapshot = frame.state.snapshot
                ship = snapshot.ships[index]
                nameplate = _create_nameplate(
                    DetailLevel.FULL, ship, snapshot.ships[model.followed], nameplate.is_target, model
                )
                width, height = nameplates.measure_size(ui.atlas, nameplate)
                rect = Rect(min(rect.x, ui.bounds.width - width), rect.y, width, height)
                ui.draw_rect(rect, theme.INK, theme.CORNER)
                _draw_label(
                    ui, PlacedLabel(rect, nameplate, 1), ship, snapshot.ranges_m(model.followed)[index]
                )

    def _generate_requests(
        self,
        ui: DrawList,
        frame: FrameInput,
        model: HudViewModel,
        ship_rects: dict[int, Rect],
        ranges_m: list[float],
    ) -> Iterator[tuple[LabelKey, Rect, Nameplate]]:
        ships, target, bounds = frame.state.snapshot.ships, frame.overlays.target_index, ui.bounds
        own_ship, arrow_count = ships[model.followed], 0
        if (index := model.telescope_target) is not None:
            nameplate = _create_nameplate(DetailLevel.FULL, ships[index], own_ship, index == target, model)
            anchor_rect = Rect(*telescope.get_anchor(bounds), 0, 0)
            yield (index, LabelAnchor.TELESCOPE), anchor_rect, nameplate
            return
        for index in sorted(range(len(ships)), key=lambda index: -1 if index == target else ranges_m[index]):
            ship, rect, anchor = ships[index], ship_rects.get(index), LabelAnchor.SHIP
            if ship is own_ship:
                if rect and not model.aboard and (len(ships) > 2 or _is_target_in_foreground(frame, index)):
                    nameplate = _create_nameplate(DetailLevel.NUMBER, own_ship, own_ship, False, model)
                    if model.commanding:
                        nameplate = nameplate._replace(name="You", player_name="")
                    yield (index, anchor), rect, nameplate
                continue
            if rect and bounds.contains(*rect.centre):
                detail = DetailLevel.NAME if index in self._named_indices else DetailLevel.NUMBER
                detail = DetailLevel.FULL if len(ships) <= _MAX_FULL_LABELS or index == target else detail
            elif arrow_count < _MAX_ARROWS and ship.active and ship.is_enemy_of(own_ship):
                angle = math.radians(_get_view_bearing_deg(frame, own_ship.index, index))
                anchor = LabelAnchor.RIGHT_EDGE if math.sin(angle) > 0 else LabelAnchor.LEFT_EDGE
                rect, detail = _get_edge_anchor(bounds, angle), DetailLevel.ARROW
                arrow_count += 1
            else:
                continue
            yield (index, anchor), rect, _create_nameplate(detail, ship, own_ship, index == target, model)


def _create_nameplate(
    detail: DetailLevel, ship: Ship, own_ship: Ship, is_target: bool, model: HudViewModel
) -> Nameplate:
    player_name = model.room.names.get(ship.index, "") if model.room else ""
    status = strings.format_status(ship) if detail is DetailLevel.FULL else ""
    name, tags = strings.format_name(ship), strings.get_status_tags(ship)
    if own_ship.commander == "player" and own_ship.target == ship.index and ship.active:
        tags = (*tags, "target")
    colour = indicators.get_ship_colour(ship, own_ship)
    return Nameplate(detail, name, status, ship.side, ship.struck, colour, is_target, tags, player_name)


def _is_target_in_foreground(frame: FrameInput, own_index: int) -> bool:
    """Return True if the target is so much nearer the camera that it could be mistaken for `own_index`."""
    if frame.overlays.target_index is None:
        return False
    positions_m, camera_xy = frame.state.positions_m.tolist(), frame.camera.position[:2]
    target_distance_m = math.dist(positions_m[frame.overlays.target_index], camera_xy)
    return target_distance_m < _FOREGROUND_RATIO * math.dist(positions_m[own_index], camera_xy)


def _get_view_bearing_deg(frame: FrameInput, own_index: int, other_index: int) -> float:
    """Return the bearing of `other_index` from `own_index`, clockwise from the camera's direction."""
    return frame.state.get_bearing_deg(own_index, other_index) - frame.camera.facing_deg


def _get_edge_anchor(bounds: Rect, angle: float) -> Rect:
    """Return an anchor at the side of `bounds`: high if `angle` is ahead of the camera, low if behind."""
    x = bounds.width - 64 if math.sin(angle) > 0 else 64
    return Rect(x, bounds.height * (0.46 - 0.16 * math.cos(angle)), 0, 0)


def _draw_leader_line(ui: DrawList, label: PlacedLabel[Nameplate], ship_rect: Rect) -> None:
    rect, is_above = label.rect, label.rect.y < ship_rect.y
    if ship_rect.y < rect.centre[1] < ship_rect.bottom:
        start, end = min(rect.right, ship_rect.right), max(rect.x, ship_rect.x)
        ui.draw_rect(
            Rect(start, rect.centre[1], end - start, 1), theme.scale_alpha(theme.IVORY, 0.7 * label.opacity)
        )
        return
    start, end = (rect.bottom, ship_rect.y - 1) if is_above else (ship_rect.bottom + 1, rect.y)
    colour = theme.scale_alpha(theme.LABEL if is_above else theme.IVORY, 0.7 * label.opacity)
    ui.draw_rect(Rect(ship_rect.x + ship_rect.width / 2 - 0.5, start, 1, end - start), colour)


def _draw_label(ui: DrawList, label: PlacedLabel[Nameplate], ship: Ship, range_m: float) -> None:
    rect, nameplate, opacity = label
    shows_morale = nameplate.detail is DetailLevel.FULL and ship.active
    morale = strings.format_morale(ship.morale) if shows_morale else ""
    ui.draw_cached(rect.x, rect.y, nameplates.draw_nameplate, nameplate, morale, opacity=opacity)
    if nameplate.detail is not DetailLevel.NUMBER:
        ui.draw_cached(
            rect.right, rect.y, nameplates.draw_range, strings.format_yards(range_m), opacity=opacity
        )


def _draw_edge_arrow(ui: DrawList, label: PlacedLabel[Nameplate], angle_deg: float, range_m: float) -> None:
    rect, nameplate, opacity = label
    (x, y), sign = rect.centre, math.copysign(1, math.sin(math.radians(angle_deg)))
    ui.draw_cached(rect.x, rect.y, nameplates.draw_nameplate, nameplate, "", opacity=opacity)
    range_text = strings.format_yards(range_m)
    ui.draw_cached(x - 8 * sign, y, nameplates.draw_number_and_range, nameplate, range_text, opacity=opacity)
    x += sign * (rect.width - rect.height) / 2
    ui.draw_cached(x, y, nameplates.draw_arrow, angle_deg=angle_deg, opacity=opacity)
