"""Window events. Key names are those in `keys`; positions are in pixels from the top left."""

from attrs import frozen


@frozen
class KeyDown:
    """A key press. Auto-repeat and Caps Lock are not reported.

    Events are polled once per frame, so the press happened between `earliest_s` and `latest_s`.
    """

    key: str
    earliest_s: float
    latest_s: float


@frozen
class KeyUp:
    key: str


BACKSPACE = "\b"


@frozen
class TextInput:
    """A character in the active keyboard layout, or `BACKSPACE`. Auto-repeat is reported."""

    character: str


@frozen
class Paste:
    """Ctrl+V, or Cmd+V on macOS. It replaces the `KeyDown`."""


@frozen
class PointerMoved:
    x: float
    y: float


@frozen
class PointerDown:
    pass


@frozen
class PointerUp:
    pass


@frozen
class Wheel:
    clicks: float


@frozen
class FocusLost:
    pass


@frozen
class GamepadState:
    """A stick is x + yj, right and down, from -1 to 1. A trigger is from 0 to 1. The default is at rest."""

    buttons: frozenset[str] = frozenset()
    left_stick: complex = 0j
    right_stick: complex = 0j
    left_trigger: float = 0
    right_trigger: float = 0


@frozen
class GamepadPolled:
    """The gamepad's `state` at `latest_s`. The previous poll was at `earliest_s`."""

    state: GamepadState
    earliest_s: float
    latest_s: float


Event = (
    KeyDown
    | KeyUp
    | TextInput
    | Paste
    | PointerMoved
    | PointerDown
    | PointerUp
    | Wheel
    | FocusLost
    | GamepadPolled
)
