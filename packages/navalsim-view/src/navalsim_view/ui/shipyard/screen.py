"""The shipyard, which shows one ship class or compares two."""

from navalsim_core import Rules
from navalsim_view.camera.frame_input import FrameInput
from navalsim_view.input.bindings import SHIPYARD, Action
from navalsim_view.input.events import KeyDown
from navalsim_view.session.builder import preview, setup_edits
from navalsim_view.session.local import MAX_FRAME_S, LocalSession
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import CENTRE, ButtonId, DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.menu import Menu
from navalsim_view.ui.screen import GameContext, Screen
from navalsim_view.ui.shipyard import legend, page
from navalsim_view.ui.shipyard.class_summary import ClassSummary
from navalsim_view.ui.shipyard.turntable import Turntable
from navalsim_view.ui.widgets.buttons import BUTTON_HEIGHT, Button, Stepper
from navalsim_view.ui.widgets.labels import Label
from navalsim_view.ui.widgets.layout import Padding, Row, Spacer, Widget

_KEY_RATES = {
    Action.TURN_LEFT: (70, 0),
    Action.TURN_RIGHT: (-70, 0),
    Action.NEARER: (0, 1.2),
    Action.FARTHER: (0, -1.2),
}
"""By held key, the (rotation in degrees, log2 of zoom) per second."""
_TAP_S = 0.05
"""The hold time credited to each key press, so that a tap between two frames has an effect."""
_TURN_DEG_PER_POINT, _TILT_DEG_PER_POINT = 0.4, 0.12
_LOG2_ZOOM_PER_CLICK = 0.2


class ShipyardScreen(Menu):
    name = "Shipyard"

    def __init__(
        self, game: GameContext, parent: Screen, ship_class: str, rules: Rules | None = None
    ) -> None:
        super().__init__(game, parent, ("class", 0, 1))
        self.turntable = Turntable(preview.VIEW_BEARING_DEG)
        self._rules = rules or game.rules
        self._held_actions: set[Action] = set()
        self._dragging = False
        self._pointer_active = False
        """Whether the pointer has moved since the last key press."""
        self._show_classes([ship_class])

    @property
    def classes(self) -> list[str]:
        """The key of the class shown, followed by that of any class it is compared with."""
        return [summary.ship.key for summary in self.summaries]

    @property
    def title(self) -> str:
        return f"{self.name}: {' and '.join(summary.ship.label for summary in self.summaries)}"

    @property
    def animating(self) -> bool:
        return self._session is not None

    def get_frame_input(self) -> FrameInput | None:
        if self._session is None:
            return None
        display = self.game.display
        bounds = Rect(0, 0, *(pixels / display.scale for pixels in display.size))
        state, view = self._session.state, page.PageLayout.from_bounds(bounds).viewport
        return FrameInput(state, self.turntable.compute_camera(state, view, bounds))

    def build_widgets(self, ui: DrawList) -> Widget:
        if len(self.summaries) == 1:
            comparison: Widget = Button(page.COMPARE, "Compare", self._start_comparing, width=120)
        else:
            stop = Button(page.STOP_COMPARING, "Stop comparing", self._stop_comparing, width=136)
            comparison = Row([self._create_selector(1), stop], gap=8)
        header = Row([self._create_selector(0), page.GUTTER, comparison, Spacer(), self.create_back_button()])
        frame, progress = self.get_frame_input(), self.game.warm_up_task.progress
        return page.ShipyardPage(
            self.summaries,
            header,
            frame,
            progress,
            self._page_index,
            self._show_next_page,
            self._pointer_active,
        )

    def advance(self, real_s: float) -> None:
        if self._session is None:
            self._start_preview()
            return
        self._session.advance(real_s, 1)
        for action in self._held_actions:
            self._apply_camera_action(action, min(real_s, MAX_FRAME_S))

    def on_key_down(self, event: KeyDown) -> None:
        if action := self.game.bindings.find_action(SHIPYARD.keys, event.key):
            self._held_actions.add(action)
            self._apply_camera_action(action, _TAP_S)
        else:
            self._pointer_active = False
            super().on_key_down(event)

    def on_key_up(self, key: str) -> None:
        self._held_actions -= {self.game.bindings.find_action(SHIPYARD.keys, key)}

    def press_button(self, button: ButtonId) -> None:
        """Focus `button` as well, so that the source text of a clicked row stays displayed."""
        self.focus = button
        super().press_button(button)

    def on_pointer_down(self) -> None:
        self._dragging = True

    def on_pointer_move(self, dx: float, dy: float) -> None:
        self._pointer_active = True
        if self._dragging:
            self.turntable.rotate(dx * _TURN_DEG_PER_POINT, dy * _TILT_DEG_PER_POINT)

    def on_pointer_up(self) -> None:
        self._dragging = False

    def on_wheel(self, clicks: float) -> None:
        self.turntable.adjust_zoom(clicks * _LOG2_ZOOM_PER_CLICK)

    def on_focus_lost(self) -> None:
        self._held_actions, self._dragging = set(), False

    def _create_selector(self, slot: int) -> Widget:
        def on_step(step: int) -> None:
            classes = self.classes
            classes[slot] = self._find_next_class(classes[slot], step)
            self._show_classes(classes)

        name = Padding(Label(self.summaries[slot].ship.label, theme.LARGE, legend.COLOURS[slot], CENTRE), 8)
        return Stepper(
            ("class", slot), name, on_step, framed=True, arrow_width=BUTTON_HEIGHT, width=page.TABLE_WIDTH
        )

    def _start_comparing(self) -> None:
        self._show_classes([*self.classes, self._find_next_class(self.classes[0], 1)])
        self.focus = ("class", 1, 1)

    def _stop_comparing(self) -> None:
        self._show_classes(self.classes[:1])
        self.focus = page.COMPARE

    def _show_next_page(self) -> None:
        self._page_index += 1

    def _show_classes(self, classes: list[str]) -> None:
        self.summaries = tuple(ClassSummary.from_rules(self._rules, key) for key in classes)
        self._session: LocalSession | None = None
        self._page_index = 0
        self._start_preview()

    def _start_preview(self) -> None:
        """Start the preview session and compute each class's performance, if the simulation is compiled."""
        if self.game.warm_up_task.future.done():
            rules = self._rules
            self._session = session = preview.start_preview(self.classes, rules)
            self.summaries = tuple(
                summary.add_performance(
                    rules, session.state.snapshot, index, preview.explain_slowest_reload(session, index)
                )
                for index, summary in enumerate(self.summaries)
            )

    def _find_next_class(self, key: str, step: int) -> str:
        """Return the next larger (`step` 1) or smaller (-1) class from `key` that is not already shown."""
        while key in self.classes:
            key = setup_edits.get_next_class(key, step, self._rules)
        return key

    def _apply_camera_action(self, action: Action, seconds: float) -> None:
        turn_deg_s, zoom_rate = _KEY_RATES[action]
        self.turntable.rotate(turn_deg_s * seconds)
        self.turntable.adjust_zoom(zoom_rate * seconds)
