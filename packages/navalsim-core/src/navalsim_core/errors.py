"""The exception and warning classes, and helpers that format their messages."""

import re
import unicodedata
import warnings

_MAX_QUOTE_LENGTH = 60
_UNSAFE_CHARACTER = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u2028\u2029"  # controls and line separators
    r"\u202a-\u202e\u2066-\u206f"  # bidirectional overrides, embeddings and isolates; deprecated formats
    r"\ud800-\udfff\ufdd0-\ufdef\ufeff\ufff9-\ufffb\ufffe\uffff"  # surrogates, noncharacters, annotations
    r"\ue000-\uf8ff\U000f0000-\U0010ffff]"  # private use
)
"""Code points, not categories, so that the rule does not depend on Python's Unicode version."""


class NavalsimError(ValueError):
    """Raised for invalid input. The message is one line that names the error and the fix."""


class NavalsimWarning(UserWarning):
    """Input was accepted but had no effect, or a replay differs. The one-line message names the fix."""


def emit_warning(message: str) -> None:
    warnings.warn(message, NavalsimWarning, stacklevel=2)


def quote_value(value: object) -> str:
    """Return `repr(value)` on one line, truncated to `_MAX_QUOTE_LENGTH` characters."""
    try:
        text = " ".join(repr(value).splitlines())
    except ValueError:  # `repr` rejects an int with thousands of digits
        return "a very large integer"
    except RecursionError:
        return "a deeply nested value"
    return text if len(text) <= _MAX_QUOTE_LENGTH else f"{text[:_MAX_QUOTE_LENGTH]}…"


def is_display_safe(text: str) -> bool:
    """Return True if `text` may be part of a name: it has no control, line break or bidirectional override.

    Joiners, combining marks and the other characters that a script needs are allowed.
    """
    return _UNSAFE_CHARACTER.search(text) is None


def describe_unprintable(text: str) -> str:
    """Return a message suffix naming the first unprintable character in `text`, or "" if there is none."""
    unprintable = next((character for character in text if not character.isprintable()), None)
    if unprintable is None:
        return ""
    return f" (it holds a {unicodedata.name(unprintable, 'control code').lower()}, U+{ord(unprintable):04X})"
