"""The window: moderngl-window on glfw, with callbacks converted to `input.events`."""

import string
import sys
import time

import glfw
import moderngl
import moderngl_window

from navalsim_core import NavalsimError
from navalsim_view.app import monitors
from navalsim_view.app.gamepad_device import read_gamepad
from navalsim_view.input.events import (
    BACKSPACE,
    Event,
    FocusLost,
    GamepadPolled,
    GamepadState,
    KeyDown,
    KeyUp,
    Paste,
    PointerDown,
    PointerMoved,
    PointerUp,
    TextInput,
    Wheel,
)
from navalsim_view.input.gamepad import is_at_rest
from navalsim_view.input.keys import ALT_ENTER, FUNCTION_KEYS, KEYPAD_KEYS
from navalsim_view.ui.draw.draw_list import US_KEY_LABELS

_DEFAULT_SIZE = (1280, 720)
_KEY_NAMES = {
    **{ord(key): key for key in US_KEY_LABELS + string.digits},
    **dict(enumerate(FUNCTION_KEYS, glfw.KEY_F1)),
    **dict(enumerate(KEYPAD_KEYS, glfw.KEY_KP_0)),
    glfw.KEY_LEFT: "←",
    glfw.KEY_RIGHT: "→",
    glfw.KEY_UP: "↑",
    glfw.KEY_DOWN: "↓",
    glfw.KEY_ENTER: "Enter",
    glfw.KEY_KP_ENTER: "Enter",
    glfw.KEY_ESCAPE: "Esc",
    glfw.KEY_SPACE: "Space",
    glfw.KEY_TAB: "Tab",
    glfw.KEY_LEFT_SHIFT: "Shift",
    glfw.KEY_RIGHT_SHIFT: "Shift",
    glfw.KEY_LEFT_CONTROL: "Ctrl",
    glfw.KEY_RIGHT_CONTROL: "Ctrl",
    glfw.KEY_INSERT: "Insert",
    glfw.KEY_DELETE: "Delete",
    glfw.KEY_HOME: "Home",
    glfw.KEY_END: "End",
    glfw.KEY_PAGE_UP: "PgUp",
    glfw.KEY_PAGE_DOWN: "PgDn",
}
_GAMEPAD_POLL_INTERVAL_S = 1 / 60
"""A gamepad does not end glfw's wait for events, and a tap between two polls is lost."""
_MAX_LATIN_CHARACTER = "\u017f"
_SHORTCUT_MODIFIER = glfw.MOD_SUPER if sys.platform == "darwin" else glfw.MOD_CONTROL


class Window:
    def __init__(self) -> None:
        # Suppress glfw's warnings about an empty clipboard and about the error handled below.
        glfw.ERROR_REPORTING = "ignore"
        try:
            window_class = moderngl_window.get_local_window_cls("glfw")
            self._window = window_class(
                title="navalsim", size=_DEFAULT_SIZE, gl_version=(3, 3), samples=0, visible=False
            )
        except Exception as error:  # neither library raises anything narrower
            raise NavalsimError(
                f"cannot open a window ({error}): the game needs a display and OpenGL 3.3; see the README"
            ) from error
        self._handle = glfw.get_current_context()
        glfw.set_key_callback(self._handle, self._on_key)
        glfw.set_char_callback(self._handle, lambda _, code: self._events.append(TextInput(chr(code))))
        glfw.set_cursor_pos_callback(self._handle, self._on_pointer)
        glfw.set_mouse_button_callback(self._handle, self._on_button)
        glfw.set_scroll_callback(self._handle, lambda _, __, clicks: self._events.append(Wheel(clicks)))
        glfw.set_window_focus_callback(self._handle, self._on_focus)
        glfw.set_window_refresh_callback(self._handle, self._on_refresh)
        self.needs_redraw = False
        """True if the window system has requested a redraw since the last `present`."""
        self._events: list[Event] = []
        self._gamepad_was_active = False
        self._last_poll_s = time.perf_counter()
        self._windowed_rect: monitors.ScreenRect | None = None
        self.key_labels = US_KEY_LABELS
        """The active layout's labels for the keys at the positions of `US_KEY_LABELS`."""
        monitors.fit_to_work_area(self._handle)
        self._window.visible = True

    @property
    def ctx(self) -> moderngl.Context:
        return self._window.ctx

    @property
    def size(self) -> tuple[int, int]:
        """Framebuffer size in pixels. It is zero while the window is minimised."""
        width, height = glfw.get_framebuffer_size(self._handle)
        return width, height

    @property
    def density(self) -> float:
        return float(glfw.get_window_content_scale(self._handle)[1])

    @property
    def closing(self) -> bool:
        return self._window.is_closing

    @property
    def clipboard(self) -> str:
        return bytes(glfw.get_clipboard_string(None) or b"").decode(errors="replace")

    @clipboard.setter
    def clipboard(self, text: str) -> None:
        glfw.set_clipboard_string(None, text)

    def poll_events(self, timeout_s: float) -> list[Event]:
        """Return the events since the last call, waiting up to `timeout_s` for the first."""
        if timeout_s and read_gamepad():
            deadline_s = time.perf_counter() + timeout_s
            while not self._events and time.perf_counter() < deadline_s:
                glfw.wait_events_timeout(_GAMEPAD_POLL_INTERVAL_S)
                self._poll_gamepad()
        else:
            if timeout_s:
                glfw.wait_events_timeout(timeout_s)
            else:
                glfw.poll_events()
            self._poll_gamepad()
        events, self._events, self._last_poll_s = self._events, [], time.perf_counter()
        return events

    def get_framebuffer(self, size: tuple[int, int]) -> moderngl.Framebuffer:
        framebuffer = self.ctx.screen
        framebuffer.viewport = framebuffer.scissor = (0, 0, *size)
        return framebuffer

    def present(self, title: str) -> None:
        """Swap buffers, and set the window's `title`."""
        glfw.swap_buffers(self._handle)
        self.needs_redraw = False
        if title != self._window.title:
            self._window.title = title

    def close(self) -> None:
        self._window.close()

    def destroy(self) -> None:
        self._window.destroy()

    def set_full_screen(self, enabled: bool) -> None:
        if enabled == bool(self._windowed_rect):
            return
        if self._windowed_rect:
            glfw.set_window_monitor(self._handle, None, *self._windowed_rect, glfw.DONT_CARE)
            self._windowed_rect = None
        else:
            self._windowed_rect = monitors.get_window_rect(self._handle)
            monitors.enter_full_screen(self._handle)
        glfw.swap_interval(1)  # a monitor change can reset the swap interval

    def _poll_gamepad(self) -> None:
        """Report the gamepad while it is in use, and once more at rest. Only a focused window reads it."""
        is_focused = glfw.get_window_attrib(self._handle, glfw.FOCUSED)
        state = (read_gamepad() if is_focused else None) or GamepadState()
        if (is_active := not is_at_rest(state)) or self._gamepad_was_active:
            self._events.append(GamepadPolled(state, self._last_poll_s, time.perf_counter()))
        self._gamepad_was_active = is_active

    def _on_key(self, _handle: object, code: int, _scancode: int, action: int, modifiers: int) -> None:
        self.key_labels = _read_key_labels()  # glfw has no layout-change callback
        if code == glfw.KEY_BACKSPACE and action != glfw.RELEASE:
            self._events.append(TextInput(BACKSPACE))
        if action == glfw.PRESS and _is_paste_shortcut(code, modifiers):
            self._events.append(Paste())
            return
        if not (key := _KEY_NAMES.get(code)):
            return
        if action == glfw.RELEASE:
            self._events += [KeyUp(key), KeyUp(ALT_ENTER)] if key == "Enter" else [KeyUp(key)]
        elif action == glfw.PRESS:
            key = ALT_ENTER if key == "Enter" and modifiers & glfw.MOD_ALT else key
            self._events.append(KeyDown(key, self._last_poll_s, time.perf_counter()))

    def _on_pointer(self, _handle: object, x: float, y: float) -> None:
        if self._events and isinstance(self._events[-1], PointerMoved):
            self._events.pop()
        pixel_ratio = self.size[0] / max(glfw.get_window_size(self._handle)[0], 1)
        self._events.append(PointerMoved(x * pixel_ratio, y * pixel_ratio))

    def _on_button(self, _handle: object, button: int, action: int, _modifiers: int) -> None:
        if button == glfw.MOUSE_BUTTON_LEFT:
            self._events.append(PointerDown() if action == glfw.PRESS else PointerUp())

    def _on_focus(self, _handle: object, focused: int) -> None:
        if focused:
            self.key_labels = _read_key_labels()
            # X11 can report a focus loss just before a focus gain, which must not pause the game.
            self._events = [event for event in self._events if not isinstance(event, FocusLost)]
        else:
            self._events.append(FocusLost())

    def _on_refresh(self, _handle: object) -> None:
        self.needs_redraw = True


def _is_paste_shortcut(code: int, modifiers: int) -> bool:
    """Match V in the active layout, or by position in a non-Latin one. Windows reports AltGr as Ctrl+Alt."""
    if modifiers & (_SHORTCUT_MODIFIER | glfw.MOD_ALT) != _SHORTCUT_MODIFIER:
        return False
    name = (glfw.get_key_name(code, 0) or "").upper()
    return name == "V" if name and name <= _MAX_LATIN_CHARACTER else code == glfw.KEY_V


def _read_key_labels() -> str:
    """Return the active layout's labels. A non-Latin layout keeps the US labels, which its keys also show."""
    names = ((glfw.get_key_name(ord(key), 0) or "").upper() for key in US_KEY_LABELS)
    return "".join(
        name if len(name) == 1 and name <= _MAX_LATIN_CHARACTER else key
        for name, key in zip(names, US_KEY_LABELS, strict=True)
    )
