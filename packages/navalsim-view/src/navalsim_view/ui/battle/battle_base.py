"""The base class of the battle and replay screens: camera, HUD, overlays and time scale."""

from abc import abstractmethod

from attrs import evolve

from navalsim_core import NavalsimError, Setup, Ship, Snapshot
from navalsim_view.camera.controller import CameraController
from navalsim_view.camera.frame_input import FrameInput, Overlays, get_range_rings
from navalsim_view.camera.shake import apply_shake
from navalsim_view.input.bindings import TIME_SCALES, VIEWING, Action
from navalsim_view.session.base import Session
from navalsim_view.session.builder import setup_edits
from navalsim_view.ui.battle.pause_menu import PausableScreen, PauseMenu
from navalsim_view.ui.draw.draw_list import ButtonId, DrawList
from navalsim_view.ui.hud import hud
from navalsim_view.ui.hud.labels.popups import PopupSizes
from navalsim_view.ui.hud.labels.screen_bounds import compute_ship_rects, find_hovered_ship
from navalsim_view.ui.hud.overview import key_hints
from navalsim_view.ui.hud.state import HudState
from navalsim_view.ui.hud.view_model import HudViewModel, NoticeButton
from navalsim_view.ui.screen import GameContext

_TOGGLES = {
    Action.RINGS: "rings",
    Action.MINIMAP: "minimap",
    Action.COLLISION_WARNING: "collision_warning",
    Action.MUTE: "muted",
    Action.HINTS: "hints",
}
"""The `Settings` field that each action toggles."""
REVIEW, DISMISS = NoticeButton(("review",), "Review"), NoticeButton(("dismiss",), "Close")


class BattleScreenBase(PausableScreen):
    outcome_buttons: tuple[NoticeButton, ...] | None = REVIEW, DISMISS
    """The buttons on the notice of a decided battle, or None once it is dismissed."""

    def __init__(self, game: GameContext, session: Session, followed: int) -> None:
        super().__init__(game)
        self.session = session
        self.time_scale = 1
        self.camera_controller = CameraController(session.state, followed, self._aspect)
        self.hud_state = HudState()
        self._clock_s = 0.0
        self._dragging = False
        self._zoom_view: Action | None = None
        self._frame: FrameInput | None = None
        self._frame_key: object = None

    @abstractmethod
    def build_view_model(self) -> HudViewModel: ...

    @abstractmethod
    def restart(self) -> None:
        """Restart the same battle from time 0."""

    @property
    def title(self) -> str:
        return self.name if self.time_scale == 1 else f"{self.name} at {self.time_scale}x"

    @property
    def followed(self) -> int:
        return self.camera_controller.ship_index

    @property
    def snapshot(self) -> Snapshot:
        return self.session.state.snapshot

    @property
    def ship(self) -> Ship:
        return self.snapshot.ships[self.followed]

    @property
    def animating(self) -> bool:
        return True

    def get_frame_input(self) -> FrameInput:
        state, controller, settings = self.session.state, self.camera_controller, self.game.settings
        controller.aspect = self._aspect
        ship_index = controller.ship_index
        camera_key = controller.look, controller.aspect, ship_index
        cache_key = state, self._clock_s, camera_key, settings.rings, settings.shake
        if self._frame is None or self._frame_key != cache_key:
            camera = controller.get_camera(state)
            if settings.shake:
                camera = apply_shake(camera, state, ship_index, self.time_scale)
            rings = get_range_rings(state.snapshot, ship_index) if settings.rings else None
            fade = controller.previous_target_index, controller.target_blend
            overlays = Overlays(ship_index, controller.target_index, rings, *fade)
            self._frame, self._frame_key = FrameInput(state, camera, overlays), cache_key
        return self._frame

    def draw(self, ui: DrawList, popups: PopupSizes | None = None) -> None:
        settings, controller = self.game.settings, self.camera_controller
        model = evolve(
            self.build_view_model(),
            outcome_buttons=self.outcome_buttons if self.game.screen is self else None,
            clock_s=self._clock_s,
            used_actions=frozenset(self.game.used_actions),
            rings=settings.rings,
            minimap=settings.minimap,
            collision_warning=settings.collision_warning,
            sound=not settings.muted,
            aboard=self._zoom_view is not None,
            telescope_target=controller.subject_index,
            telescope_progress=controller.telescope_weight,
        )
        hud.draw_hud(ui, self.get_frame_input(), model, self.hud_state, popups)

    def advance(self, real_s: float) -> None:
        self.advance_battle(real_s)
        if not self._dragging:
            self.camera_controller.look = self.camera_controller.look.recentre(real_s)
        self.camera_controller.advance(self.session.state, real_s, self.time_scale)
        self.advance_view(real_s)

    @abstractmethod
    def advance_battle(self, real_s: float) -> None: ...

    def advance_view(self, real_s: float) -> None:
        """Advance the camera transition and label fades by `real_s`, without advancing the battle."""
        self._clock_s += real_s
        self.camera_controller.advance_transition(real_s)

    def press_button(self, button: ButtonId) -> None:
        state = self.session.state
        match button:
            case (Action.PAUSE,):
                if self.snapshot.defeated_sides:  # the menu has the notice's actions, and needs no pointer
                    self.outcome_buttons = None
                self.open_menu()
            case REVIEW.id:
                self.open_review()
            case DISMISS.id:
                self.outcome_buttons = None
            case (Action() as action,) if action in TIME_SCALES:
                self.set_time_scale(TIME_SCALES[action])
            case key_hints.NEXT_TIME_SCALE:
                scales = list(TIME_SCALES.values())
                self.set_time_scale(next((scale for scale in scales if scale > self.time_scale), scales[0]))
            case (Action() as action,) if action in _TOGGLES:
                settings = self.game.settings
                setattr(settings, _TOGGLES[action], not getattr(settings, _TOGGLES[action]))
            case (Action.BROADSIDE_VIEW,):
                self._zoom_view = Action.BROADSIDE_VIEW
                self.camera_controller.start_broadside_view(state)
            case (Action.TELESCOPE,) if (target := self._pick_telescope_target()) is not None:
                self._zoom_view = Action.TELESCOPE
                self.camera_controller.start_telescope_view(target)
            case (Action.NEXT_SHIP,) if not self.build_view_model().commanding:
                ships = state.snapshot.ships
                candidates = ships[self.followed + 1 :] + ships[: self.followed]
                next_ship = max(candidates, key=lambda ship: ship.active, default=self.ship)
                self.press_button(("follow", next_ship.index))
            case ("follow", int(index)):
                self._zoom_view = None
                self.camera_controller.follow_ship(state, index)

    def on_key_up(self, key: str) -> None:
        if self.game.bindings.find_action(VIEWING.keys, key) is self._zoom_view:
            self._exit_zoom_view()

    def set_time_scale(self, time_scale: int) -> None:
        self.time_scale = time_scale

    def on_focus_lost(self) -> None:
        self.open_menu()

    def leave(self) -> None:
        """Open the builder on this battle's set-up, with a new seed."""
        try:
            setup = setup_edits.randomize_seed(Setup.from_link(self.session.setup.to_link(), self.game.rules))
        except NavalsimError:  # a record may have custom positions, or a removed class
            setup = setup_edits.create_default_duel()
        self.game.open_builder(setup)

    def open_menu(self) -> None:
        self.game.recorder.save()
        self.game.show_screen(PauseMenu(self.game, self))

    def on_pointer_down(self) -> None:
        self._dragging = True

    def on_pointer_move(self, dx: float, dy: float) -> None:
        if self._dragging:
            self.camera_controller.look = self.camera_controller.look.apply_drag(dx, dy)

    def on_pointer_up(self) -> None:
        self._dragging = False

    def on_wheel(self, clicks: float) -> None:
        self.camera_controller.look = self.camera_controller.look.apply_zoom(clicks)

    def release_input(self) -> None:
        self.on_pointer_up()
        self._exit_zoom_view()

    @property
    def _aspect(self) -> float:
        width, height = self.game.display.size
        return width / height

    def _pick_telescope_target(self) -> int | None:
        """Return the index of the hovered ship, else of the target, else of the nearest ship."""
        ui, (state, camera, _) = self.game.build_draw_list(), self.get_frame_input()
        ship_rects = compute_ship_rects(ui, state, camera)
        ship_rects.pop(self.followed, None)
        label_rects = {
            index: label.rect
            for (index, _), label in self.hud_state.labels.visible.items()
            if index != self.followed
        }
        ranges_m = state.snapshot.ranges_m(self.followed)
        nearest = next((index for index in ranges_m.argsort().tolist() if index != self.followed), None)
        candidates = (
            find_hovered_ship(ui, label_rects),
            find_hovered_ship(ui, ship_rects),
            self.camera_controller.target_index,
            nearest,
        )
        return next((index for index in candidates if index is not None), None)

    def _exit_zoom_view(self) -> None:
        if self._zoom_view:
            self._zoom_view = None
            self.camera_controller.start_chase_view()
