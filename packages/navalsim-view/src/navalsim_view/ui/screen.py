"""The base class of screens, and the interfaces through which they use the game and its window."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Protocol

from navalsim_core import Rules, Scene, Setup
from navalsim_room import Invitation
from navalsim_view.camera.frame_input import FrameInput
from navalsim_view.input.bindings import Action
from navalsim_view.input.events import Event, KeyDown
from navalsim_view.input.key_bindings import KeyBindings
from navalsim_view.input.settings import Settings
from navalsim_view.lessons.lesson import Lesson
from navalsim_view.session.autosave import Autosaver
from navalsim_view.session.background_task import BackgroundTask
from navalsim_view.session.multiplayer.network import NetworkSession
from navalsim_view.session.multiplayer.room_connection import RoomConnection, RoomOptions
from navalsim_view.storage.profile import Profile
from navalsim_view.storage.recorder import Recorder
from navalsim_view.ui.draw.draw_list import MIN_UI_SIZE, ButtonId, DrawList, UiContext


class WindowServices(Protocol):
    """The window operations that are available to a screen."""

    clipboard: str

    def close(self) -> None: ...


class GameContext(Protocol):
    rules: Rules
    profile: Profile
    settings: Settings
    screen: Screen
    window: WindowServices
    display: UiContext
    recorder: Recorder
    autosaver: Autosaver
    room_options: RoomOptions
    warm_up_task: BackgroundTask[None]
    completed_lessons: set[str]
    shown_hints: set[str]
    used_actions: set[Action]

    @property
    def bindings(self) -> KeyBindings: ...

    def show_screen(self, screen: Screen) -> None: ...

    def switch_profile(self, profile: Profile) -> None: ...

    def open_start_screen(self) -> None: ...

    def load_last_setup(self) -> Setup: ...

    def open_builder(self, setup: Setup | None = None) -> None: ...

    def start_battle(self, setup: Setup, rules: Rules) -> None: ...

    def open_lesson_list(self) -> None: ...

    def start_first_lesson(self) -> None: ...

    def start_lessons(self, lessons: Sequence[Lesson]) -> None: ...

    def continue_battle(self) -> None: ...

    def watch_record(self, load_record: Callable[[], Scene], parent: Screen, ship_index: int) -> None: ...

    def open_review(self, load_record: Callable[[], Scene], parent: Screen, ship_index: int) -> None: ...
    @property
    def player_name(self) -> str: ...

    def open_multiplayer(self) -> None: ...

    def host_room(self, setup: Setup) -> None: ...

    def join_room(self, invitation: Invitation) -> None: ...

    def show_lobby(self, connection: RoomConnection, last_session: NetworkSession | None = None) -> None: ...

    def start_network_battle(self, connection: RoomConnection, *, choosing: bool) -> None: ...

    def leave_room(self) -> None: ...

    def handle_event(self, event: Event) -> None: ...

    def build_draw_list(self) -> DrawList: ...


class Screen(ABC):
    """Base class of all screens. Its input handlers do nothing unless overridden."""

    name: str
    min_size = MIN_UI_SIZE
    """The smallest window that the layout fits, in points. It limits the interface scale."""

    def __init__(self, game: GameContext) -> None:
        self.game = game

    @property
    def title(self) -> str:
        """The text of the window's title."""
        return self.name

    @abstractmethod
    def draw(self, ui: DrawList) -> None: ...

    def get_frame_input(self) -> FrameInput | None:
        """Return the input for the 3D view behind the screen, or None if there is none."""
        return None

    @property
    def animating(self) -> bool:
        """Whether the screen changes without input, and so must be redrawn continuously."""
        return False

    @property
    def accepts_text(self) -> bool:
        """Whether a text field is active."""
        return False

    def advance(self, real_s: float) -> None:
        return

    def captures_key(self, key: str) -> bool:
        """Whether `key` is raw input to this screen, and so must not trigger the action bound to it."""
        return False

    def on_key_down(self, event: KeyDown) -> None:
        return

    def on_key_up(self, key: str) -> None:
        return

    def on_text_input(self, text: str) -> None:
        return

    def paste_clipboard(self) -> None:
        return

    def press_button(self, button: ButtonId) -> None:
        return

    def on_pointer_down(self) -> None:
        """Handle a mouse press outside every UI button."""
        return

    def on_pointer_move(self, dx: float, dy: float) -> None:
        """Handle a pointer move of (`dx`, `dy`) points, whether or not the mouse button is down."""
        return

    def on_pointer_up(self) -> None:
        return

    def on_wheel(self, clicks: float) -> None:
        return

    def on_focus_lost(self) -> None:
        """Stop anything that should not continue while the window is unfocused."""
        return

    def release_input(self) -> None:
        """Clear held keys and drags. Called when another screen becomes active."""
        return
