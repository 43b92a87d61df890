"""The start screen: the game's title and main menu, over a battle at sea."""

import math

from navalsim_view.camera.camera import Camera
from navalsim_view.camera.frame_input import FrameInput
from navalsim_view.camera.zoom_views import create_orbit_camera
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.lessons import lesson
from navalsim_view.session import backdrop
from navalsim_view.session.builder import setup_edits
from navalsim_view.session.local import LocalSession
from navalsim_view.ui.draw.draw_list import COMPACT_UI_SIZE, ButtonId, DrawList
from navalsim_view.ui.menu import Menu
from navalsim_view.ui.replays.screen import ReplaysScreen
from navalsim_view.ui.screen import GameContext
from navalsim_view.ui.settings.screen import SettingsScreen
from navalsim_view.ui.shipyard.screen import ShipyardScreen
from navalsim_view.ui.start.profiles_screen import ProfilesScreen
from navalsim_view.ui.start.start_panel import TITLE, Entry, StartPanel
from navalsim_view.ui.widgets import strings
from navalsim_view.ui.widgets.layout import Widget

_BEARING_DEG, _SWING_DEG, _SWING_PERIOD_S = 41, 7, 70
_LOOK_LEFT_M = 25
"""Moves the followed ship to the right of the menu."""


class StartScreen(Menu):
    name = TITLE
    min_size = COMPACT_UI_SIZE

    def __init__(self, game: GameContext) -> None:
        super().__init__(game)
        self._lesson_names = list(lesson.list_lesson_files())
        self._session: LocalSession | None = None
        self._has_window_focus = True
        self.focus = self.get_default_focus()

    def list_entries(self) -> list[Entry]:
        game = self.game
        return [
            *(self._list_new_player_entries() or [self._create_continue_entry()]),
            Entry("builder", "Battle Builder", "Choose the ships, and fight.", game.open_builder),
            Entry("lessons", "Lessons", self._describe_lessons(), game.open_lesson_list),
            Entry("multiplayer", "Multiplayer", "Host a battle, or join one.", game.open_multiplayer),
            Entry("replays", "Replays", "Watch and review your battles.", self._open_replays),
            Entry("shipyard", "Shipyard", "Inspect and compare every class.", self._open_shipyard),
            Entry("settings", "Settings", "Picture, sound and keys.", self._open_settings),
        ]

    def get_default_focus(self) -> ButtonId:
        return next(entry.id for entry in self.list_entries() if entry.enabled)

    @property
    def animating(self) -> bool:
        return self._session is not None and self._has_window_focus

    def get_frame_input(self) -> FrameInput | None:
        session = self._session
        return FrameInput(session.state, _create_camera(session.state)) if session else None

    def advance(self, real_s: float) -> None:
        if self._session and self._session.state.time_s < backdrop.DURATION_S:
            self._session.advance(real_s * self._has_window_focus, 1)
        elif self.game.warm_up_task.future.done():
            self._session = backdrop.start_backdrop()

    def on_focus_lost(self) -> None:
        self._has_window_focus = False

    def on_pointer_move(self, dx: float, dy: float) -> None:
        """Focus the entry under the pointer, so that only one is highlighted."""
        self._has_window_focus = True
        self.focus = self.game.build_draw_list().get_hovered_button() or self.focus

    def release_input(self) -> None:
        self._has_window_focus = True

    def build_widgets(self, ui: DrawList) -> Widget:
        game, task = self.game, self.game.warm_up_task
        return StartPanel(
            self.list_entries(),
            game.profile.name,
            lambda: game.show_screen(ProfilesScreen(game, self)),
            game.window.close,
            1 if task.future.done() else task.progress,
        )

    def _create_continue_entry(self) -> Entry:
        saved, description = self.game.autosaver.archive.get_last_resumable(), ""
        if saved:
            description = f"{saved.summary.title}, at {strings.format_time(saved.summary.duration_s)}."
        return Entry("continue", "Continue", description, self.game.continue_battle, enabled=bool(saved))

    def _list_new_player_entries(self) -> list[Entry]:
        game = self.game
        if game.completed_lessons or game.profile.progress.last_link or game.autosaver.archive.battles:
            return []
        start = self.game.start_first_lesson
        return [Entry("first lesson", "Learn to Sail", "New here? Begin with the first lesson.", start)]

    def _describe_lessons(self) -> str:
        completed_count = len(self.game.completed_lessons.intersection(self._lesson_names))
        return f"{completed_count} of {len(self._lesson_names)} done."

    def _open_replays(self) -> None:
        self.game.show_screen(ReplaysScreen(self.game, self))

    def _open_shipyard(self) -> None:
        game, setup = self.game, self.game.load_last_setup()
        ship = setup.ships[setup_edits.get_player_index(setup)]
        game.show_screen(ShipyardScreen(game, self, ship.ship_class, game.rules.under(setup.ruleset)))

    def _open_settings(self) -> None:
        self.game.show_screen(SettingsScreen(self.game, self))


def _create_camera(state: InterpolatedState) -> Camera:
    """Return a camera low on the water off the first ship's bow, which swings slowly from side to side."""
    bearing_deg = _BEARING_DEG + _SWING_DEG * math.sin(math.tau * state.time_s / _SWING_PERIOD_S)
    camera = create_orbit_camera(state, 0, bearing_deg, distance_m=116, height_m=7)
    return Camera(camera.position, camera.target - _LOOK_LEFT_M * camera.axes[0], camera.fov_deg)
