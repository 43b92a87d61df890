"""The text of a lesson step or hint. Keys are written as action names, and shown as their bindings."""

import re
from typing import NamedTuple

from attrs import frozen

from navalsim_core import NavalsimError
from navalsim_view.input.bindings import Action
from navalsim_view.input.key_bindings import ACTIONS_BY_NAME, DEFAULT_BINDINGS, KeyBindings
from navalsim_view.lessons.condition import suggest_name

HIGHLIGHT_TARGETS = (
    "rose", "speed", "helm", "trim", "port-guns", "sail", "starboard-guns", "tally", "morale", "minimap",
    "signals", "target", "mark", "port-shot", "starboard-shot", "boarders", "masts", "weather", "staysails",
)  # fmt: skip
"""The HUD elements and world objects that an instruction can highlight."""

_MAX_TEXT_LENGTH = 300
_PLACEHOLDER_PATTERN = re.compile(r"(?:(tap|hold|double-tap)\s+)?([a-z0-9-]+)(?:\s+x([1-9]))?")


class KeyAction(NamedTuple):
    mode: str
    """`tap`, `hold` or `double-tap`."""
    action: Action


@frozen(eq=False)
class Instruction:
    segments: tuple[str | Action, ...]
    """Alternating text and actions, starting with text."""
    key_actions: tuple[KeyAction, ...]
    """The required key actions, in order. Keys that are only mentioned are excluded."""
    highlight: str | None

    @classmethod
    def parse(cls, text: str, highlight: str | None) -> Instruction:
        """Parse `text` with placeholders like `{hold helm-port}`, `{tap port-guns x2}` or `{helm-port}`."""
        if not 0 < len(text) <= _MAX_TEXT_LENGTH:
            raise NavalsimError(f"say: has {len(text)} characters; expected 1 to {_MAX_TEXT_LENGTH}")
        highlight = highlight and highlight.lower()
        if highlight is not None and highlight not in HIGHLIGHT_TARGETS:
            raise NavalsimError(
                f"point: unknown element {highlight!r}; choose from {', '.join(HIGHLIGHT_TARGETS)}"
            )
        segments, key_actions = re.split(r"\{([^{}]*)\}", " ".join(text.split())), list[KeyAction]()
        if any("{" in segment or "}" in segment for segment in segments):
            raise NavalsimError("say: unmatched brace; write a key as {tap more-sail}")
        parsed = list[str | Action](segments)
        for index in range(1, len(segments), 2):
            if not (match := _PLACEHOLDER_PATTERN.fullmatch(segments[index].strip().lower())):
                raise NavalsimError(
                    f"say: invalid placeholder {{{segments[index]}}}; begin with tap, hold or double-tap"
                )
            mode, name, repeat_count = match.groups()
            if name not in ACTIONS_BY_NAME:
                raise NavalsimError(
                    f"say: unknown action {name!r}; {suggest_name(name, list(ACTIONS_BY_NAME))}"
                )
            parsed[index] = action = ACTIONS_BY_NAME[name]
            key_actions += [KeyAction(mode, action)] * int(repeat_count or 1) if mode else []
        return cls(tuple(parsed), tuple(key_actions), highlight)

    def format_segments(self, bindings: KeyBindings = DEFAULT_BINDINGS) -> list[str]:
        """Return `segments` with each action replaced by the name of its key."""
        return [bindings.get_key(part) if isinstance(part, Action) else part for part in self.segments]
