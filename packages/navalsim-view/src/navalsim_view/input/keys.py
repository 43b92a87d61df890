"""The names of the keys that can be bound. A name refers to a position on a US keyboard."""

import string

PUNCTUATION_KEYS = "',-./;=[\\]`"
KEYPAD_KEYS = tuple(f"Num {digit}" for digit in string.digits)
FUNCTION_KEYS = tuple(f"F{number}" for number in range(1, 13))
ALT_ENTER = "Alt+Enter"

ABBREVIATIONS = {
    **{key: f"N{key[-1]}" for key in KEYPAD_KEYS},
    "Space": "Sp",
    "Enter": "Ent",
    ALT_ENTER: "AE",
    "Shift": "Sh",
    "Ctrl": "Ctl",
    "Insert": "Ins",
    "Delete": "Del",
    "Home": "Hm",
    "PgUp": "PU",
    "PgDn": "PD",
}
"""At most three characters for each longer name, for a key cap of fixed width."""

CHARACTER_KEYS = frozenset(
    (*string.ascii_uppercase, *string.digits, *PUNCTUATION_KEYS, *KEYPAD_KEYS, "Space")
)
"""The keys that type a character, and so belong to an active text field."""
KEY_NAMES = CHARACTER_KEYS | {
    *"←→↑↓",
    *FUNCTION_KEYS,
    *("Enter", ALT_ENTER, "Esc", "Tab", "Shift", "Ctrl", "Insert", "Delete", "Home", "End", "PgUp", "PgDn"),
}
