"""Wraps text that players type. It does not use the atlas, which a long chat history would overflow."""

from bisect import bisect
from functools import lru_cache

from navalsim_view.ui.draw.fonts import select_font
from navalsim_view.ui.draw.theme import TextStyle

_MEASURING_SCALE = 4
_ROUNDING_MARGIN = 1
"""The atlas rounds the width of each word and space up to a whole pixel."""


@lru_cache(maxsize=512)
def wrap_user_text(text: str, style: TextStyle, width: float) -> tuple[str, ...]:
    """Return the lines of `text`. A word that is wider than `width` is split, so that nothing is lost."""

    def measure_word(word: str) -> float:
        font = select_font(word, style.weight, style.size * _MEASURING_SCALE)
        return font.getlength(word) / _MEASURING_SCALE + _ROUNDING_MARGIN

    def split_word(word: str) -> list[str]:
        if measure_word(word) <= width:
            return [word]
        length = 1 + bisect(range(2, len(word)), width, key=lambda count: measure_word(word[:count]))
        return [word[:length], *(split_word(word[length:]) if word[length:] else ())]

    lines: list[str] = []
    line_width = 0.0
    for piece in (piece for word in text.split() for piece in split_word(word)):
        line_width += measure_word(" ") + measure_word(piece)
        if lines and line_width <= width:
            lines[-1] += f" {piece}"
        else:
            lines.append(piece)
            line_width = measure_word(piece)
    return tuple(lines)
