"""The banner that reports damaged files and failed saves, over whichever screen is active."""

import sys

from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import CENTRE, DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.widgets.labels import Paragraph

_DURATION_S = 12.0
_WIDTH, _PADDING = 600, 10


class NoticeBanner:
    def __init__(self) -> None:
        self._text, self._remaining_s = "", 0.0

    def advance(self, real_s: float, notices: list[str]) -> None:
        """When the current notice expires, remove the first of `notices`, and show and print it."""
        self._remaining_s -= real_s
        if self._remaining_s <= 0:
            self._text = notices.pop(0) if notices else ""
            if self._text:
                self._remaining_s = _DURATION_S
                print(f"navalsim: {self._text}", file=sys.stderr, flush=True)

    def draw(self, ui: DrawList) -> None:
        if self._text:
            text = Paragraph(self._text, theme.SMALL_STRONG, theme.IVORY, CENTRE, line_height=17, max_lines=4)
            height = text.measure_height(ui, _WIDTH - 2 * _PADDING) + 2 * _PADDING
            rect = Rect((ui.bounds.width - _WIDTH) / 2, theme.MARGIN, _WIDTH, height)
            ui.draw_rect(rect, theme.ALARM, theme.CORNER)
            text.draw(ui, rect.inset(_PADDING))
