"""A number with its provenance."""

from typing import ClassVar

from attrs import field, frozen
from attrs.converters import optional

from navalsim_core.errors import NavalsimError
from navalsim_core.validation import parse_choice

MARKS = ("tuning guess", "citation needed")
CONFIDENCES = ("h", "m", "l")


def _parse_source(text: str) -> str:
    return text.upper()


def _parse_mark(text: str) -> str:
    return parse_choice(text, MARKS, "mark")


def _parse_confidence(text: str) -> str:
    return parse_choice(text, CONFIDENCES, "confidence").upper()


@frozen
class Value:
    """A `base` number with either a `source` or a `mark`, and an optional `game` value that overrides it."""

    _FORMAT_DESCRIPTION: ClassVar = 'a value with its provenance, such as {"base": 1, "mark": "tuning guess"}'

    base: float
    source: str | None = field(default=None, converter=optional(_parse_source))
    confidence: str | None = field(default=None, converter=optional(_parse_confidence))
    mark: str | None = field(default=None, converter=optional(_parse_mark))
    note: str | None = None
    game: float | None = None
    why: str | None = None
    when: str | None = None

    def __attrs_post_init__(self) -> None:
        if not self.source and not self.mark:
            raise NavalsimError('needs a source, or a mark of "tuning guess" or "citation needed"')
        if self.source and self.mark:
            raise NavalsimError("has both a source and a mark; keep one")
        if bool(self.source) != bool(self.confidence):
            raise NavalsimError("needs a source and a confidence (H, M or L) together")
        if not (self.game is not None) == bool(self.why) == bool(self.when):
            raise NavalsimError("needs a game value, why and when together")

    @property
    def used(self) -> float:
        """`game` if it is set, and otherwise `base`."""
        return self.base if self.game is None else self.game
