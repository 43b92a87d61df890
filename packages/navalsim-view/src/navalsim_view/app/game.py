"""The window-independent game: it receives events and elapsed time, and produces draw data."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from attrs import evolve

from navalsim_core import Captain, NavalsimError, Rules, Scene, Setup, warm_up
from navalsim_room import Invitation
from navalsim_view.app.gamepad_router import GamepadRouter
from navalsim_view.app.notices import NoticeBanner
from navalsim_view.input.bindings import Action
from navalsim_view.input.events import (
    Event,
    FocusLost,
    GamepadPolled,
    KeyDown,
    KeyUp,
    Paste,
    PointerDown,
    PointerMoved,
    PointerUp,
    TextInput,
    Wheel,
)
from navalsim_view.input.gamepad_bindings import is_gamepad_key
from navalsim_view.input.key_bindings import ACTIONS_BY_NAME, KeyBindings
from navalsim_view.input.settings import Settings
from navalsim_view.lessons.lesson import Lesson, list_lesson_files, load_lesson
from navalsim_view.session.autosave import Autosaver, PlayerState
from navalsim_view.session.background_task import BackgroundTask, ProgressCallback
from navalsim_view.session.builder import setup_edits
from navalsim_view.session.local import LocalSession
from navalsim_view.session.multiplayer.network import NetworkSession
from navalsim_view.session.multiplayer.room_connection import RoomConnection, RoomOptions
from navalsim_view.session.playback import Playback
from navalsim_view.storage.battle_archive import BattleArchive
from navalsim_view.storage.profile import Profile
from navalsim_view.storage.recorder import Recorder
from navalsim_view.ui.battle.replay import ReplayScreen
from navalsim_view.ui.battle.screen import BattleScreen
from navalsim_view.ui.builder.screen import BuilderScreen
from navalsim_view.ui.draw.draw_list import DrawList, UiContext
from navalsim_view.ui.loading import LoadingScreen
from navalsim_view.ui.lobby.multiplayer_screen import MultiplayerScreen
from navalsim_view.ui.lobby.network_battle import NetworkBattleScreen
from navalsim_view.ui.lobby.screen import LobbyScreen
from navalsim_view.ui.review.screen import ReviewScreen
from navalsim_view.ui.screen import Screen, WindowServices
from navalsim_view.ui.start.screen import StartScreen
from navalsim_view.ui.tutorial.lesson_list import LessonListScreen
from navalsim_view.ui.tutorial.screen import LessonScreen
from navalsim_view.ui.widgets import background

_SAVE_INTERVAL_S = 1.0
_RETRY_INTERVAL_S = 20.0
"""Longer, because a save that fails on a lock timeout stalls a frame."""


class Game:
    """Dispatches input to the active screen, and handles transitions between screens."""

    def __init__(
        self,
        window: WindowServices,
        rules: Rules,
        record_path: Path | None = None,
        profile: Profile | None = None,
        overrides: Mapping[str, object] | None = None,
        default_quality: str = "low",
    ) -> None:
        """`overrides` are fields of `Settings` that apply to this run only."""
        self.window, self.rules = window, rules
        self._gamepad_router, self._used_gamepad_last = GamepadRouter(self), False
        self._overrides, self._default_quality = overrides or {}, default_quality
        self._load_profile(profile or Profile())
        self._notice_banner, self._since_save_s = NoticeBanner(), 0.0
        self.recorder = Recorder(record_path)
        self.warm_up_task = BackgroundTask(warm_up)
        self.display = UiContext()
        self.captains: Mapping[int, Captain] = {}
        """User captains by ship index, for every battle except lessons and replays."""
        self._start_screen = StartScreen(self)
        self.screen: Screen = self._start_screen
        self.room_options = RoomOptions()
        self._key_was_typed = True
        """False while a key is held that was pressed outside a text field, and so may have opened one."""
        self._connection: RoomConnection | None = None
        self._screen_before_room: Screen = self.screen

    @property
    def bindings(self) -> KeyBindings:
        return evolve(KeyBindings.from_settings(self.settings.keys), shows_gamepad=self._used_gamepad_last)

    def show_screen(self, screen: Screen) -> None:
        self.screen.release_input()
        self.autosaver.save()
        self.screen, self.display.min_size = screen, screen.min_size

    def advance(self, real_s: float) -> None:
        self.screen.advance(real_s)
        self.autosaver.poll()
        self._notice_banner.advance(real_s, self.profile.notices)
        self._since_save_s += real_s
        if self._since_save_s >= (_RETRY_INTERVAL_S if self.profile.save_error else _SAVE_INTERVAL_S):
            self.save_profile()

    def save_profile(self) -> None:
        progress, self._since_save_s = self.profile.progress, 0.0
        progress.completed_lessons = sorted(self.completed_lessons)
        progress.shown_hints = sorted(self.shown_hints)
        progress.used_actions = sorted(
            name for name, action in ACTIONS_BY_NAME.items() if action in self.used_actions
        )
        self.profile.save()

    def switch_profile(self, profile: Profile) -> None:
        if profile.name != self.profile.name:
            self.save_profile()
            self._load_profile(profile)
        self.profile.select()
        self.open_start_screen()

    def open_start_screen(self) -> None:
        self._start_screen.focus = self._start_screen.get_default_focus()
        self.show_screen(self._start_screen)

    def load_last_setup(self) -> Setup:
        """Return the builder's last set-up with a new seed, or a duel if these rules cannot load it."""
        with suppress(NavalsimError):
            return setup_edits.randomize_seed(Setup.from_link(self.profile.progress.last_link, self.rules))
        return setup_edits.create_default_duel()

    def open_builder(self, setup: Setup | None = None) -> None:
        self.show_screen(BuilderScreen(self, setup or self.load_last_setup()))

    def start_battle(self, setup: Setup, rules: Rules) -> None:
        if self._defer_until_warm(self.start_battle, setup, rules):
            return
        with suppress(NavalsimError):  # a record's ship positions may not be expressible as a link
            print(f'"{setup.to_link()}"', flush=True)
        player_index = setup_edits.get_player_index(setup)
        in_command = setup.ships[player_index].commander == "player"
        session = LocalSession.start(setup, rules, self.captains)
        self.show_screen(BattleScreen(self, session, player_index, in_command=in_command))

    def open_lesson_list(self) -> None:
        parent = self.screen if isinstance(self.screen, BuilderScreen) else self._start_screen
        self._start_screen.focus = ("lessons",)  # the first lesson's entry may have gone
        self.show_screen(LessonListScreen(self, parent))

    def start_first_lesson(self) -> None:
        """Start the first lesson and queue the rest. If one fails to load, show the list, which says why."""
        try:
            self.start_lessons([load_lesson(path, self.rules) for path in list_lesson_files().values()])
        except NavalsimError:
            self.open_lesson_list()

    def start_lessons(self, lessons: Sequence[Lesson]) -> None:
        """Start the first of `lessons`, and queue the rest. If there are none, show the lesson list."""
        if not lessons:
            self.open_lesson_list()
        elif not self._defer_until_warm(self.start_lessons, lessons):
            self.show_screen(LessonScreen(self, lessons))

    def start_replay(self, scene: Scene) -> None:
        if self._defer_until_warm(self.start_replay, scene):
            return
        load_task = BackgroundTask(lambda on_progress: Playback(scene, on_progress))
        detail = "It is fought through once, so that you can go to any time."
        self.show_screen(LoadingScreen(self, "Reading the record", detail, load_task, self._show_playback))

    def continue_battle(self) -> None:
        """Resume the last saved battle, behind the pause menu."""

        def show_battle(resumed: tuple[LocalSession, PlayerState]) -> None:
            session, player = resumed
            screen = BattleScreen(
                self,
                session,
                player.ship_index,
                in_command=player.in_command,
                helm_latched=player.helm_latched,
            )
            self.show_screen(screen)
            screen.open_menu()

        self._load_saved_battle(self.screen, lambda _: self.autosaver.resume_last(), show_battle)

    def watch_record(self, load_record: Callable[[], Scene], parent: Screen, ship_index: int) -> None:
        self._load_saved_battle(
            parent,
            lambda on_progress: Playback(load_record(), on_progress),
            lambda playback: self.show_screen(ReplayScreen(self, playback, parent, ship_index=ship_index)),
        )

    def open_review(self, load_record: Callable[[], Scene], parent: Screen, ship_index: int) -> None:
        if not self._defer_until_warm(self.open_review, load_record, parent, ship_index):
            self.show_screen(ReviewScreen(self, parent, load_record, ship_index))

    @property
    def player_name(self) -> str:
        """The name that others see in a room."""
        return self.room_options.name or self.profile.name

    def open_multiplayer(self) -> None:
        self.show_screen(MultiplayerScreen(self, self.screen))

    def host_room(self, setup: Setup) -> None:
        self._enter_room(lambda: RoomConnection.host(self.room_options, self.player_name, setup, self.rules))

    def join_room(self, invitation: Invitation, token: str = "") -> None:
        self._enter_room(lambda: RoomConnection.join(str(invitation), self.player_name, token))

    def show_lobby(self, connection: RoomConnection, last_session: NetworkSession | None = None) -> None:
        self.show_screen(LobbyScreen(self, connection, last_session))

    def start_network_battle(self, connection: RoomConnection, *, choosing: bool) -> None:
        """Show the room's running battle, behind the lobby if the player has yet to select a ship."""
        battle = NetworkBattleScreen(self, NetworkSession(connection))
        self.show_screen(LobbyScreen(self, connection, battle_screen=battle) if choosing else battle)

    def leave_room(self) -> None:
        self.recorder.save()
        self.close_connection()
        self.show_screen(self._screen_before_room)

    def close_connection(self) -> None:
        if self._connection:
            self._connection.leave()
            self._connection = None

    def handle_event(self, event: Event) -> None:
        screen, display = self.screen, self.display
        if isinstance(event, KeyDown | PointerDown):
            self._used_gamepad_last = isinstance(event, KeyDown) and is_gamepad_key(event.key)
        match event:
            case GamepadPolled():
                self._gamepad_router.handle_poll(event)
            case KeyDown(key) if key in self.bindings.get_keys(
                Action.FULL_SCREEN
            ) and not screen.captures_key(key):
                self.settings.full_screen = not self.settings.full_screen
            case KeyDown():
                self._key_was_typed = screen.accepts_text
                screen.on_key_down(event)
            case KeyUp(key):
                self._key_was_typed = True
                screen.on_key_up(key)
            case TextInput(text) if self._key_was_typed:
                screen.on_text_input(text)
            case Paste():
                screen.paste_clipboard()
            case PointerMoved(x, y):
                (last_x, last_y), display.pointer = display.pointer or (x, y), (x, y)
                screen.on_pointer_move((x - last_x) / display.scale, (y - last_y) / display.scale)
            case PointerDown() if button := self.build_draw_list().get_hovered_button():
                screen.press_button(button)
            case PointerDown():
                screen.on_pointer_down()
            case PointerUp():
                screen.on_pointer_up()
            case Wheel(clicks):
                screen.on_wheel(clicks)
            case FocusLost():
                screen.on_focus_lost()

    def build_draw_list(self) -> DrawList:
        """Lay out the active screen now, so that each click in a frame is tested against current state."""
        self.display.zoom, self.display.min_size = self.settings.ui_scale_percent / 100, self.screen.min_size
        self.display.bindings = self.bindings
        return self.display.build_draw_list(self._draw_screen)

    def _load_profile(self, profile: Profile) -> None:
        document = profile.open_document("settings.json", Settings)
        document.override(**{"quality": document.value.quality or self._default_quality, **self._overrides})
        self.profile, self.settings = profile, document.value
        self.autosaver = Autosaver(BattleArchive(profile.directory / "battles", profile.notices.append))
        self.completed_lessons = set(profile.progress.completed_lessons)
        self.shown_hints = set(profile.progress.shown_hints)
        used_names = profile.progress.used_actions
        self.used_actions = {action for name, action in ACTIONS_BY_NAME.items() if name in used_names}

    def _draw_screen(self, ui: DrawList) -> None:
        if self.screen.get_frame_input() is None:
            background.draw_background(ui)
        self.screen.draw(ui)
        self._notice_banner.draw(ui)

    def _enter_room(self, connect: Callable[[], RoomConnection]) -> None:
        def show_lobby() -> None:
            try:
                self._connection = connect()
            except NavalsimError as error:
                parent = origin.parent if isinstance(origin, MultiplayerScreen) else origin
                self.show_screen(MultiplayerScreen(self, parent, str(error)))
            else:
                self.show_lobby(self._connection)

        self._screen_before_room = origin = self.screen
        if not self._defer_until_warm(show_lobby):
            show_lobby()

    def _load_saved_battle[T](
        self, parent: Screen, load: Callable[[ProgressCallback], T], on_loaded: Callable[[T], None]
    ) -> None:
        """Run `load` behind a progress bar. If it fails, return to `parent` with a notice."""

        def on_error(error: NavalsimError) -> None:
            self.profile.notices.append(f"The battle cannot be opened. {error}")
            self.show_screen(parent)

        if not self._defer_until_warm(self._load_saved_battle, parent, load, on_loaded):
            task = BackgroundTask(load)
            self.show_screen(LoadingScreen(self, "Reading the battle", "", task, on_loaded, on_error))

    def _show_playback(self, playback: Playback) -> None:
        self.show_screen(ReplayScreen(self, playback))

    def _defer_until_warm[*Args](self, function: Callable[[*Args], None], *args: *Args) -> bool:
        """If the simulation is still compiling, show its progress, then call `function`, and return True."""
        if deferred := not self.warm_up_task.future.done():
            title, detail = (
                "Preparing the simulation",
                "The first start compiles it, which takes up to a minute.",
            )
            self.show_screen(LoadingScreen(self, title, detail, self.warm_up_task, lambda _: function(*args)))
        return deferred
