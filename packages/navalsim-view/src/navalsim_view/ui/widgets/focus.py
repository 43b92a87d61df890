"""The focus model of menus, which routes navigation actions, the pointer and text to widgets."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from navalsim_view.input.bindings import Action
from navalsim_view.ui.draw.draw_list import ButtonId, DrawList, Handlers, ScrollArea
from navalsim_view.ui.draw.rect import Rect

_DIRECTIONS = {Action.UP: (0, -1), Action.DOWN: (0, 1), Action.LEFT: (-1, 0), Action.RIGHT: (1, 0)}
_FORWARD_WEIGHT = 8
"""The cost per point of forward distance. Lateral distance costs 1, so ↑ and ↓ stop at every row."""


class FocusModel:
    """The input state of one menu. A click on a button leaves the focus, so that Enter still starts."""

    def __init__(
        self, build_draw_list: Callable[[], DrawList], get_default_focus: Callable[[], ButtonId]
    ) -> None:
        self.focus: ButtonId = ()
        self.scroll_offsets: dict[ButtonId, int] = {}
        self._build_draw_list, self._get_default_focus = build_draw_list, get_default_focus
        self._dragged: ButtonId | None = None
        self._wheel_remainder = 0.0

    def navigate(self, action: Action) -> None:
        """Apply a direction, `NEXT` or `CHOOSE`, from any input device.

        If the focused widget no longer exists, the focus is reset, and `CHOOSE` presses nothing.
        """
        ui = self._build_draw_list()
        button_ids = list(ui.buttons)
        if not button_ids:
            return
        if self.focus not in button_ids:
            default_focus = self._get_default_focus()
            self.focus = default_focus if default_focus in button_ids else button_ids[0]
            if action is Action.CHOOSE:
                return
        if action is Action.CHOOSE:
            self._press(ui.handlers.get(self.focus, Handlers()))
        elif action is Action.NEXT:
            self.focus = button_ids[(button_ids.index(self.focus) + 1) % len(button_ids)]
        elif action in _DIRECTIONS:
            self._move_focus(ui, *_DIRECTIONS[action])

    def click(self, button_id: ButtonId) -> None:
        handlers = self._build_draw_list().handlers.get(button_id, Handlers())
        if handlers.is_editable:
            self.focus = button_id
        else:
            self._press(handlers)
        self._dragged = button_id if handlers.on_drag else None
        self.update_drag()

    def update_drag(self) -> None:
        """Send the pointer's position to the widget that is being dragged, if any."""
        if self._dragged:
            with self.preserve_index() as ui:
                if ui.pointer and (on_drag := ui.handlers.get(self._dragged, Handlers()).on_drag):
                    on_drag(*ui.pointer)

    def end_drag(self) -> None:
        self._dragged = None

    def apply_wheel(self, clicks: float) -> bool:
        """Send `clicks` to the widget under the pointer, and return False if none takes the wheel.

        In a scroll area only the focused widget does, so that scrolling past a slider cannot change it.
        """
        with self.preserve_index() as ui:
            hovered, area = ui.get_hovered_button(), ui.pointer and _find_scroll_area(ui, *ui.pointer)
            on_wheel = ui.handlers.get(hovered or (), Handlers()).on_wheel
            # A touchpad reports fractions of a click.
            self._wheel_remainder, steps = math.modf(self._wheel_remainder + clicks)
            if area and not (on_wheel and hovered == self.focus):
                area.scroll(-int(steps))
            elif on_wheel and steps:
                on_wheel(int(steps))
        return bool(area or on_wheel)

    @contextmanager
    def preserve_index(self) -> Iterator[DrawList]:
        """Yield the draw list. If the block removes the focused widget, focus the one now at its index."""
        ui, focus = self._build_draw_list(), self.focus
        yield ui
        if self.focus == focus and focus in ui.buttons:
            button_ids = list(self._build_draw_list().buttons)
            if button_ids and focus not in button_ids:
                self.focus = button_ids[min(list(ui.buttons).index(focus), len(button_ids) - 1)]

    def _press(self, handlers: Handlers) -> None:
        if handlers.on_press:
            with self.preserve_index():
                handlers.on_press()

    def _move_focus(self, ui: DrawList, dx: int, dy: int) -> None:
        if dx and (on_step := ui.handlers.get(self.focus, Handlers()).on_step):
            on_step(dx)
            return
        start = ui.buttons[self.focus]
        costs = {button: _compute_focus_cost(start, rect, dx, dy) for button, rect in ui.buttons.items()}
        best = min(costs, key=costs.__getitem__)
        has_target = math.isfinite(costs[best])
        area = _find_scroll_area(ui, *start.centre) if dy else None
        if (
            area
            and not (has_target and area.rect.contains(*ui.buttons[best].centre))
            and self._scroll(area, dy)
        ):
            return
        if has_target:
            self.focus = best

    def _scroll(self, area: ScrollArea, dy: int) -> bool:
        """Scroll `area` by `dy` items and focus the nearest revealed widget. Return False at its end."""
        with self.preserve_index() as ui:
            moved, x = area.scroll(dy), ui.buttons[self.focus].x
            buttons = self._build_draw_list().buttons
            revealed = [button for button in buttons if button not in ui.buttons]
            if revealed and self.focus not in ui.scroll_areas:
                self.focus = min(
                    revealed, key=lambda button: (buttons[button].y * dy, abs(buttons[button].x - x))
                )
        return moved


def _find_scroll_area(ui: DrawList, x: float, y: float) -> ScrollArea | None:
    return next((area for area in ui.scroll_areas.values() if area.rect.contains(x, y)), None)


def _compute_focus_cost(start: Rect, end: Rect, dx: int, dy: int) -> float:
    """Return the cost of a move from `start` to `end` along (`dx`, `dy`); inf if behind or off the row."""
    gap_x = max(end.x - start.right, start.x - end.right, 0)
    gap_y = max(end.y - start.bottom, start.y - end.bottom, 0)
    forward, lateral = (gap_x, gap_y) if dx else (gap_y, gap_x)
    is_forward = (end.x - start.x) * dx + (end.y - start.y) * dy > 0
    if not (forward and is_forward) or (dx and lateral):
        return math.inf
    return _FORWARD_WEIGHT * forward + lateral
