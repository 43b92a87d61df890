"""The HUD's inputs that come from the client and not from the battle's snapshot."""

from collections.abc import Hashable, Mapping
from typing import NamedTuple

from attrs import frozen

from navalsim_core import Command, Ship
from navalsim_view.input.bindings import Action


class NoticeButton(NamedTuple):
    id: tuple[Hashable, ...]
    label: str
    action: Action | None = None
    """The action whose key also presses the button."""


@frozen
class PlaybackStatus:
    """The duration and play state of a replay."""

    duration_s: float
    playing: bool
    marks: tuple[tuple[float, str], ...] = ()
    """The time and kind of each event that the timeline marks."""


@frozen
class RoomStatus:
    """The HUD inputs that exist only in a network battle."""

    names: Mapping[int, str]
    """The names of connected players, by ship index."""
    connection_error: str = ""
    """A description of the connection problem, or an empty string."""
    notifications: tuple[str, ...] = ()
    chat_lines: tuple[str, ...] = ()


@frozen
class HudViewModel:
    followed: int = 0
    """The index of the ship that the camera follows and the instruments describe."""
    commanding: bool = True
    """Whether keyboard input controls the followed ship."""
    time_scale: int = 1
    helm_latched: bool = False
    signal_cursor: int | None = None
    """The selected row of the signal list, or None if the list is closed."""
    predicted_ship: Ship | None = None
    """The player's ship with its pending commands applied, so that instruments respond immediately."""
    paused: bool = False
    """True while the battle is paused, which shows every optional panel."""
    pause_notice: bool = False
    pending_commands: tuple[Command, ...] = ()
    """The commands that wait for the battle to resume."""
    can_fast_forward: bool = False
    strike_notice: bool = False
    own_side: str | None = None
    """The player's side, or None for a spectator."""
    outcome_buttons: tuple[NoticeButton, ...] | None = ()
    """The buttons on the notice of a decided battle, or None to hide that notice."""
    highlight: str | None = None
    """The HUD element that the current card refers to."""
    used_actions: frozenset[Action] = frozenset()
    """The actions whose keys the player has pressed, and so needs no help with."""
    playback: PlaybackStatus | None = None
    room: RoomStatus | None = None
    message: str = ""
    clock_s: float = 0.0
    """Real time, which drives fades."""
    rings: bool = True
    minimap: bool = True
    collision_warning: bool = True
    sound: bool = True
    aboard: bool = False
    """Whether the camera is on board, in the broadside or telescope view."""
    telescope_target: int | None = None
    """The index of the ship that the telescope is aimed at."""
    telescope_progress: float = 0.0
