"""Draws the card that shows a lesson step or a hint."""

from functools import lru_cache
from typing import NamedTuple

from navalsim_view.input.bindings import Action
from navalsim_view.input.key_bindings import KeyBindings
from navalsim_view.lessons.instruction import Instruction
from navalsim_view.lessons.variables import Waypoint
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.atlas import Atlas
from navalsim_view.ui.draw.draw_list import US_KEY_LABELS, DrawContext, DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.widgets import indicators

WIDTH = 548

_PAD, _HEADER_HEIGHT, _LINE_HEIGHT, _SPACE_WIDTH = 14, 26, 21, 4
_STYLE = theme.TextStyle("Regular", 16)
_TEXT_WIDTH = WIDTH - 2 * _PAD


class Card(NamedTuple):
    heading: str
    instruction: Instruction
    is_correction: bool = False
    """Whether the instruction corrects a mistake."""
    footnote: str = ""
    """Small text below the instruction."""
    actions: tuple[tuple[Action, str], ...] = ()
    """The (action, label) of each clickable button in the header."""
    waypoint: Waypoint | None = None


def measure_card(ui: DrawList, card: Card) -> tuple[float, float]:
    line_count = len(_wrap_instruction(ui.atlas, ui.bindings, card.instruction))
    return WIDTH, _HEADER_HEIGHT + _LINE_HEIGHT * line_count + 8 + 17 * bool(card.footnote)


def draw_card(ui: DrawList, card: Card, rect: Rect) -> None:
    ui.draw_cached(rect.x, rect.y, _draw_body, card, rect.height)
    x = rect.right - _PAD + 12
    for action, label in reversed(card.actions):
        x -= (
            width := indicators.measure_key(ui, ui.bindings.get_key(action))
            + ui.measure_text(label, theme.SMALL)
            + 16
        )
        hovered = ui.add_button((action,), Rect(x - 4, rect.y + 3, width - 4, _HEADER_HEIGHT - 3))
        ui.draw_cached(x, rect.y + 15, _draw_action, action, label, hovered)


def _draw_body(ctx: DrawContext, card: Card, height: float) -> None:
    rect = Rect(0, 0, WIDTH, height)
    ctx.draw_rect(rect.translate(0, 2), theme.SHADOW, 6, blur=5)
    ctx.draw_rect(rect, theme.CAUTION if card.is_correction else theme.PAPER, theme.CORNER)
    actions_width = sum(ctx.measure_text(label, theme.SMALL) + 36 for _, label in card.actions)
    ctx.draw_text(
        _PAD,
        15,
        ctx.truncate_text(card.heading, theme.CAPTION, _TEXT_WIDTH - actions_width),
        theme.CAPTION,
        theme.SEPIA,
    )
    y = _draw_instruction(ctx, _HEADER_HEIGHT, card.instruction)
    ctx.draw_text(_PAD, y + 10, card.footnote, theme.SMALL_STRONG, theme.SEPIA)


def _draw_action(ctx: DrawContext, action: Action, label: str, hovered: bool) -> None:
    colour = theme.INK if hovered else theme.SEPIA
    ctx.draw_text(
        indicators.draw_key(ctx, 0, 0, ctx.bindings.get_key(action), colour) + 1,
        0,
        label,
        theme.SMALL,
        colour,
    )


def _draw_instruction(ctx: DrawContext, y: float, instruction: Instruction) -> float:
    for line in _wrap_instruction(ctx.atlas, ctx.bindings, instruction):
        for x, word, is_key in line:
            if is_key:
                key_rect = Rect(
                    _PAD + x,
                    y + _LINE_HEIGHT / 2 - indicators.KEY_HEIGHT / 2,
                    indicators.measure_key(ctx, word),
                    indicators.KEY_HEIGHT,
                )
                ctx.draw_rect(key_rect.inset(-1), theme.INK, theme.CORNER + 1)
                indicators.draw_key(ctx, key_rect.x, key_rect.centre[1], word, theme.PAPER)
            else:
                ctx.draw_text(_PAD + x, y + _LINE_HEIGHT / 2, word, _STYLE, theme.INK)
        y += _LINE_HEIGHT
    return y


@lru_cache(maxsize=16)
def _wrap_instruction(
    atlas: Atlas, bindings: KeyBindings, instruction: Instruction
) -> list[list[tuple[float, str, bool]]]:
    """Wrap `instruction` into lines of (x offset, word, is_key)."""
    ctx, x = DrawContext(atlas, US_KEY_LABELS), 0.0
    lines: list[list[tuple[float, str, bool]]] = [[]]
    for index, piece in enumerate(instruction.format_segments(bindings)):
        is_key = bool(index % 2)
        for token in [piece] if is_key else piece.split():
            word = ctx.truncate_text(token, _STYLE, _TEXT_WIDTH)
            width = indicators.measure_key(ctx, word) + 1 if is_key else ctx.measure_text(word, _STYLE)
            if word in ",.:;" and not is_key:  # punctuation after a key
                x -= _SPACE_WIDTH - 1
            elif x + width > _TEXT_WIDTH:
                lines.append([])
                x = 0.0
            lines[-1].append((x + is_key, word, is_key))
            x += width + _SPACE_WIDTH + is_key
    return lines
