"""The default key bindings, used by the game, the controls panel, the HUD and docs/reference/controls.md."""

from enum import Enum, auto

from attrs import Factory, frozen


class Action(Enum):
    HELM_PORT = auto()
    HELM_STARBOARD = auto()
    MORE_SAIL = auto()
    LESS_SAIL = auto()
    FORE_ANTICLOCKWISE = auto()
    FORE_CLOCKWISE = auto()
    MAIN_ANTICLOCKWISE = auto()
    MAIN_CLOCKWISE = auto()
    AUTO_TRIM = auto()
    PORT_GUNS = auto()
    STARBOARD_GUNS = auto()
    PORT_SHOT = auto()
    STARBOARD_SHOT = auto()
    CHASE_GUNS = auto()
    FIRE_NOW = auto()
    BOARD = auto()
    STAYSAILS = auto()
    TARGET = auto()
    SIGNALS = auto()
    CHAT = auto()
    BROADSIDE_VIEW = auto()
    TELESCOPE = auto()
    RINGS = auto()
    MINIMAP = auto()
    COLLISION_WARNING = auto()
    MUTE = auto()
    HINTS = auto()
    SHOW_ME = auto()
    RESTART = auto()
    NEXT_LESSON = auto()
    TIME_1 = auto()
    TIME_2 = auto()
    TIME_4 = auto()
    TIME_8 = auto()
    FAST_FORWARD = auto()
    NEXT_SHIP = auto()
    PAUSE = auto()
    FULL_SCREEN = auto()
    UP = auto()
    DOWN = auto()
    LEFT = auto()
    RIGHT = auto()
    NEXT = auto()
    CHOOSE = auto()
    BACK = auto()
    COPY_LINK = auto()
    PASTE_LINK = auto()
    PLAY = auto()
    REWIND = auto()
    SKIP = auto()
    TAKE_COMMAND = auto()
    TURN_LEFT = auto()
    TURN_RIGHT = auto()
    NEARER = auto()
    FARTHER = auto()


TIME_SCALES = {Action.TIME_1: 1, Action.TIME_2: 2, Action.TIME_4: 4, Action.TIME_8: 8}
SKIP_S = 10


@frozen
class BindingRow:
    """One row of the controls panel. A row that describes a `gesture` has no `keys`."""

    label: str
    keys: dict[str, Action] = Factory(dict)
    gesture: str = ""


@frozen(eq=False)
class BindingGroup:
    title: str
    rows: tuple[BindingRow, ...]

    @property
    def keys(self) -> dict[str, Action]:
        return {key: action for row in self.rows for key, action in row.keys.items()}


SAILING = BindingGroup(
    "Sailing",
    (
        BindingRow("Helm to port, while held", {"A": Action.HELM_PORT, "←": Action.HELM_PORT}),
        BindingRow("Helm to starboard, while held", {"D": Action.HELM_STARBOARD, "→": Action.HELM_STARBOARD}),
        BindingRow("Leave the helm hard over", gesture="Double tap"),
        BindingRow("More sail", {"W": Action.MORE_SAIL, "↑": Action.MORE_SAIL}),
        BindingRow("Less sail", {"S": Action.LESS_SAIL, "↓": Action.LESS_SAIL}),
        BindingRow(
            "Fore yards or jib: anticlockwise, clockwise",
            {"Q": Action.FORE_ANTICLOCKWISE, "E": Action.FORE_CLOCKWISE},
        ),
        BindingRow(
            "Main and mizzen, or mainsail: the same",
            {"Z": Action.MAIN_ANTICLOCKWISE, "C": Action.MAIN_CLOCKWISE},
        ),
        BindingRow("Auto-trim on", {"F": Action.AUTO_TRIM}),
    ),
)
FIGHTING = BindingGroup(
    "Fighting",
    (
        BindingRow(
            "Port, starboard: the guns’ next order", {"J": Action.PORT_GUNS, "L": Action.STARBOARD_GUNS}
        ),
        BindingRow("The same, on the station bar", gesture="Click"),
        BindingRow("Open or close the signal list", {"K": Action.SIGNALS}),
    ),
)
EXTENDED = BindingGroup(
    "Under the Extended rules",
    (
        BindingRow(
            "Port, starboard: round, chain or double shot",
            {"7": Action.PORT_SHOT, "9": Action.STARBOARD_SHOT},
        ),
        BindingRow("The chase guns’ next order", {"8": Action.CHASE_GUNS}),
        BindingRow("Fire the loaded guns that bear, now", {"6": Action.FIRE_NOW}),
        BindingRow("Grapple and board, or recall the boarders", {"I": Action.BOARD}),
        BindingRow("Set the staysails, or take them in", {"V": Action.STAYSAILS}),
        BindingRow("Target the next enemy, nearest first", {"T": Action.TARGET}),
    ),
)
SIGNAL_LIST = BindingGroup(
    "Signal list",
    (
        BindingRow("Choose a signal", {"↑": Action.UP, "↓": Action.DOWN}),
        BindingRow("Make it; close the list", {"Enter": Action.CHOOSE, "Esc": Action.BACK}),
    ),
)
VIEWING = BindingGroup(
    "View and time",
    (
        BindingRow("Look around", gesture="Drag"),
        BindingRow("Nearer, farther", gesture="Wheel"),
        BindingRow("Look along the broadside, while held", {"B": Action.BROADSIDE_VIEW}),
        BindingRow("Telescope, while held", {"G": Action.TELESCOPE}),
        BindingRow("Next ship, when you command none", {"Tab": Action.NEXT_SHIP}),
        BindingRow("Time scale 1×, 2×, 4×, 8×", dict(zip("1234", TIME_SCALES, strict=True))),
        BindingRow("Skip time, until something needs you", {"5": Action.FAST_FORWARD}),
        BindingRow("Pause or resume; orders wait for you", {"Space": Action.PLAY}),
        BindingRow("Pause menu", {"Esc": Action.PAUSE}),
        BindingRow("Chat, in a room", {"Y": Action.CHAT}),
        BindingRow("Full screen", {"F11": Action.FULL_SCREEN, "Alt+Enter": Action.FULL_SCREEN}),
    ),
)
AIDS = BindingGroup(
    "On or off",
    (
        BindingRow("Rings: the ranges at which 50% and 20% hit", {"R": Action.RINGS}),
        BindingRow("Minimap; collision warning", {"M": Action.MINIMAP, "X": Action.COLLISION_WARNING}),
        BindingRow("Sound; hints", {"O": Action.MUTE, "H": Action.HINTS}),
    ),
)
LESSON = BindingGroup(
    "Lesson",
    (
        BindingRow(
            "Show me; restart; skip or go on",
            {"P": Action.SHOW_ME, "U": Action.RESTART, "N": Action.NEXT_LESSON},
        ),
    ),
)
MENUS = BindingGroup(
    "Menus",
    (
        BindingRow(
            "Move",
            {"↑": Action.UP, "↓": Action.DOWN, "←": Action.LEFT, "→": Action.RIGHT, "Tab": Action.NEXT},
        ),
        BindingRow("Press", {"Enter": Action.CHOOSE, "Space": Action.CHOOSE}),
        BindingRow("Back", {"Esc": Action.BACK}),
        BindingRow("In the builder: copy link, paste link", {"C": Action.COPY_LINK, "V": Action.PASTE_LINK}),
    ),
)
REPLAY = BindingGroup(
    "Replay",
    (
        BindingRow(f"Back or on {SKIP_S} seconds", {"←": Action.REWIND, "→": Action.SKIP}),
        BindingRow("Go to a time", gesture="Timeline"),
        BindingRow("Take command of this ship", {"T": Action.TAKE_COMMAND}),
    ),
)
SHIPYARD = BindingGroup(
    "Shipyard",
    (
        BindingRow("Turn the ship, as a drag does", {"A": Action.TURN_LEFT, "D": Action.TURN_RIGHT}),
        BindingRow("Nearer, farther, as the wheel does", {"W": Action.NEARER, "S": Action.FARTHER}),
    ),
)
GROUPS = (SAILING, FIGHTING, EXTENDED, SIGNAL_LIST, AIDS, LESSON, VIEWING, MENUS, SHIPYARD, REPLAY)

BATTLE_KEYMAP = SAILING.keys | FIGHTING.keys | EXTENDED.keys | VIEWING.keys | AIDS.keys
SIGNAL_LIST_KEYMAP = {
    key: action for key, action in BATTLE_KEYMAP.items() if key not in ("←", "→")
} | SIGNAL_LIST.keys
REPLAY_KEYMAP = VIEWING.keys | AIDS.keys | REPLAY.keys
LESSON_KEYMAP = LESSON.keys
MENU_KEYMAP = MENUS.keys
PAUSE_MENU_KEYMAP = AIDS.keys | {
    key: action for key, action in VIEWING.keys.items() if action in (Action.BROADSIDE_VIEW, Action.TELESCOPE)
}
