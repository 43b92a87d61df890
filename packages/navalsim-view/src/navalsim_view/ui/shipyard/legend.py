"""The colours of compared classes, and the provenance marks and their legend."""

from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import CENTRE, DrawContext
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.shipyard.stat_values import CONFIDENCES, DERIVED, GUESS, UNCITED

COLOURS = (theme.INK, theme.ALARM)
"""The colours of the class shown and of the class it is compared with."""
MARK_WIDTH = 14
MARK_LABELS = dict.fromkeys(CONFIDENCES, "cited") | {GUESS: "guess", UNCITED: "uncited", DERIVED: "derived"}

_ROWS = (
    ((tuple(CONFIDENCES), "cited, with high, medium or low confidence"),),
    (((GUESS,), "the game’s guess"), ((UNCITED,), "no source found"), ((DERIVED,), "derived")),
)
_ROW_HEIGHT = 17
HEIGHT = _ROW_HEIGHT * len(_ROWS)


def draw_mark(ctx: DrawContext, x: float, y: float, mark: str) -> None:
    """Draw `mark` at `x`, centred on `y`: sepia if cited, outlined if derived, else brass."""
    rect = Rect(x, y - MARK_WIDTH / 2, MARK_WIDTH, MARK_WIDTH)
    if mark == DERIVED:
        ctx.draw_rect(rect, theme.SEPIA, theme.CORNER, stroke=1)
    else:
        ctx.draw_rect(rect, theme.SEPIA if mark in CONFIDENCES else theme.BRASS, theme.CORNER)
    ctx.draw_text(*rect.centre, mark, theme.KEY, theme.PAPER if mark in CONFIDENCES else theme.INK, CENTRE)


def draw_legend(ctx: DrawContext) -> None:
    for row, entries in enumerate(_ROWS):
        x, y = 0.0, (row + 0.5) * _ROW_HEIGHT
        for marks, description in entries:
            for mark in marks:
                draw_mark(ctx, x, y, mark)
                x += MARK_WIDTH + 2
            x += ctx.draw_text(x + 3, y, description, theme.SMALL, theme.SEPIA) + 18
