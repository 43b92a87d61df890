"""The wire protocol. Each dataclass is the schema of one JSON message, whose `type` string selects it."""

import json
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import MISSING, dataclass, field, fields
from typing import Any

from websockets.typing import Subprotocol

from navalsim_core import SIM, Decoder, NavalsimError, is_display_safe

PROTOCOL = 1
LOBBY_EXTENSION = Subprotocol("navalsim.lobby")
"""The WebSocket subprotocol that adds `EXTENSION_REQUESTS` and `ChatMessage`.

It is negotiated in the handshake, because either end disconnects on a message or field that it does not know.
"""
LONGEST_NAME = 24
MAX_CHAT_LENGTH = 200
MAX_SAVED_TOKENS = 16
_DECODER = Decoder(exact=True, max_number=1e12, max_tuple_length=1000)
_WHITESPACE = re.compile(r"[^\S\u202f]+")
"""Mongolian uses U+202F inside a word."""
_INVISIBLE = re.compile(
    r"[\s\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\ufe00-\ufe0f\U000e0000-\U000e0fff]"
)
"""Besides category Cf: whitespace, fillers, the blank Braille pattern and variation selectors."""

# Client messages. The first must be a `HostRequest` or a `JoinRequest`.


@dataclass(frozen=True)
class HostRequest:
    protocol: int
    sim: int
    name: str
    scene: str


@dataclass(frozen=True)
class JoinRequest:
    protocol: int
    sim: int
    name: str
    key: str = ""
    token: str = ""
    fight: int = 0
    until_s: float = 0
    saved_tokens: tuple[str, ...] = ()


@dataclass(frozen=True)
class SelectShipRequest:
    ship: int | None


@dataclass(frozen=True)
class CommandRequest:
    ship: int
    command: list[Any]
    number: int = 0


@dataclass(frozen=True)
class DesyncReport:
    pass


@dataclass(frozen=True)
class LeaveRequest:
    pass


@dataclass(frozen=True)
class StartRequest:
    pass


@dataclass(frozen=True)
class RestartRequest:
    pass


@dataclass(frozen=True)
class PauseRequest:
    on: bool


@dataclass(frozen=True)
class TimeScaleRequest:
    time_scale: int


@dataclass(frozen=True)
class KickRequest:
    player: int


@dataclass(frozen=True)
class ChatRequest:
    text: str


@dataclass(frozen=True)
class SetupRequest:
    scene: str


# Server messages.


@dataclass(frozen=True)
class Welcome:
    player: int
    token: str


@dataclass(frozen=True)
class Player:
    """A member of a room. `ship` is None for a watcher. A captain sails the ship unless `present`."""

    id: int
    name: str
    ship: int | None
    present: bool


@dataclass(frozen=True)
class Lobby:
    """A room's members and the host's settings, both before and during the battle."""

    key: str
    fight: int
    """The match number. It starts at 1, and increases when the host restarts or changes the set-up."""
    started: bool
    paused: bool
    time_scale: int
    host: int
    """The host's `Player.id`."""
    players: tuple[Player, ...]

    def player_of(self, ship: int) -> Player | None:
        """Return the player of the ship at index `ship`, or None if the ship is free."""
        return next((player for player in self.players if player.ship == ship), None)


@dataclass(frozen=True)
class MatchStart:
    fight: int
    scene: str


@dataclass(frozen=True)
class CommandFrame:
    until_s: float
    commands: list[Any] = field(default_factory=list)
    captain_commands: list[Any] = field(default_factory=list)
    clock_s: float | None = None
    digest: str = ""


@dataclass(frozen=True)
class SyncComplete:
    pass


@dataclass(frozen=True)
class CommandAck:
    number: int
    at_s: float | None


@dataclass(frozen=True)
class Notice:
    text: str


@dataclass(frozen=True)
class ChatMessage:
    """One line of chat from the member whose `Player.id` is `player`. Show it as text, never as markup."""

    player: int
    name: str
    text: str


@dataclass(frozen=True)
class End:
    """Why a client is no longer in its room: `reason` is an identifier, and `text` a message to display."""

    reason: str
    text: str


Request = (
    SelectShipRequest
    | CommandRequest
    | DesyncReport
    | LeaveRequest
    | StartRequest
    | RestartRequest
    | PauseRequest
    | TimeScaleRequest
    | KickRequest
    | ChatRequest
    | SetupRequest
)
ServerMessage = (
    Welcome | Lobby | MatchStart | CommandFrame | SyncComplete | CommandAck | Notice | ChatMessage | End
)

GREETINGS: dict[str, type] = {"host": HostRequest, "join": JoinRequest}
REQUESTS: dict[str, type] = {
    "take": SelectShipRequest,
    "give": CommandRequest,
    "differs": DesyncReport,
    "leave": LeaveRequest,
    "start": StartRequest,
    "again": RestartRequest,
    "pause": PauseRequest,
    "pace": TimeScaleRequest,
    "remove": KickRequest,
}
EXTENSION_REQUESTS: dict[str, type] = {"say": ChatRequest, "setup": SetupRequest}
SERVER_MESSAGES: dict[str, type] = {
    "welcome": Welcome,
    "lobby": Lobby,
    "fight": MatchStart,
    "steps": CommandFrame,
    "ready": SyncComplete,
    "stamped": CommandAck,
    "notice": Notice,
    "chat": ChatMessage,
    "end": End,
}
_WIRE_TYPES = {
    cls: name for name, cls in (GREETINGS | REQUESTS | EXTENSION_REQUESTS | SERVER_MESSAGES).items()
}


class DisconnectError(Exception):
    """Closes a connection with the `End` message in `end`."""

    def __init__(self, reason: str, text: str) -> None:
        super().__init__(text)
        self.end = End(reason, text)


_to_json = json.JSONEncoder(separators=(",", ":"), default=vars).encode
_to_unescaped_json = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False).encode
"""For chat. With escapes of up to 12 bytes per character, a valid line could exceed `message_bytes`."""


def encode_message(message: HostRequest | JoinRequest | Request | ServerMessage) -> str:
    """Serialize `message` as JSON, omitting each field that has its default value."""
    defaults = _DEFAULTS[type(message)]
    values = {name: value for name, value in vars(message).items() if value != defaults.get(name, MISSING)}
    encode = _to_unescaped_json if isinstance(message, ChatRequest) else _to_json
    return encode({"type": _WIRE_TYPES[type(message)], **values})


def decode_message(text: str | bytes, message_types: Mapping[str, type]) -> Any:
    """Parse `text` as one of `message_types`. Raise `DisconnectError` unless it matches exactly."""
    try:
        data = json.loads(text) if isinstance(text, str) else None
    except ValueError, RecursionError:
        data = None
    if not isinstance(data, dict):
        raise DisconnectError("malformed", "a message must be one JSON object, sent as text")
    if message_types is GREETINGS:  # checked first, because another version may have other fields
        _check_versions(data)
    wire_type = data.pop("type", None)
    if not isinstance(wire_type, str) or wire_type not in message_types:
        raise DisconnectError("malformed", f"this message's type must be one of {', '.join(message_types)}")
    try:
        return _DECODER.decode(data, message_types[wire_type], wire_type)
    except NavalsimError as error:
        raise DisconnectError("malformed", str(error)) from None


def checked_name(name: str) -> str:
    """Return a player's `name` with its whitespace collapsed, or raise `NavalsimError` if it is invalid."""
    name = _WHITESPACE.sub(" ", name).strip()
    if not (len(name) <= LONGEST_NAME and is_display_safe(name) and fold_name(name)):
        raise NavalsimError(f"a player's name must be 1 to {LONGEST_NAME} printable characters")
    return name


def validate_chat_text(text: str) -> str:
    """Return `text` with its whitespace collapsed, or raise `NavalsimError` if it is invalid as chat."""
    text = _WHITESPACE.sub(" ", text).strip()
    if not (0 < len(text) <= MAX_CHAT_LENGTH and is_display_safe(text)):
        raise NavalsimError(f"a chat message must be 1 to {MAX_CHAT_LENGTH} printable characters")
    return text


def fold_name(name: str) -> str:
    """Return a key that is equal for names that differ only in case, width or invisible characters."""
    visible = "".join(character for character in name if unicodedata.category(character) != "Cf")
    return _INVISIBLE.sub("", unicodedata.normalize("NFKD", visible).casefold())


def sanitize_text(text: str) -> str:
    """Truncate untrusted `text` to 400 characters, and replace unsafe characters with spaces."""
    return "".join(character if is_display_safe(character) else " " for character in text[:400])


def _check_versions(greeting: Mapping[str, Any]) -> None:
    for name, server_version in (("protocol", PROTOCOL), ("sim", SIM)):
        if type(client_version := greeting.get(name)) is int and client_version != server_version:
            raise DisconnectError(
                "version",
                f"the server has {name} {server_version} and this client has {name} "
                f"{str(client_version)[:12]}; use the same release of navalsim on both",
            )


def _get_defaults(cls: Any) -> dict[str, Any]:
    defaults = {
        spec.name: spec.default_factory() if callable(spec.default_factory) else spec.default
        for spec in fields(cls)
    }
    return {name: value for name, value in defaults.items() if value is not MISSING}


_DEFAULTS = {cls: _get_defaults(cls) for cls in _WIRE_TYPES}
