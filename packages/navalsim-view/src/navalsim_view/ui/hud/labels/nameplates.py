"""Measures and draws a ship's nameplate at each detail level."""

from enum import IntEnum, auto
from functools import lru_cache
from typing import NamedTuple

from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.atlas import Atlas
from navalsim_view.ui.draw.draw_list import RIGHT, US_KEY_LABELS, DrawContext
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.widgets import indicators, strings

PAD, TITLE_Y, ARROW_HEIGHT = 5, 10, 22

_BRIEF_HEIGHT, _FULL_HEIGHT, _STATUS_Y = 20, 37, 27
_RANGE_WIDTH, _NAME_WIDTH, _ARROW_WIDTH = 58, 150, 112
_PLAYER_WIDTH = 110
_ARROW_TEXT_WIDTH = _ARROW_WIDTH - 36
_ARROW = ((0.0, -7.5), (5.5, 5.5), (0.0, 2.5), (-5.5, 5.5))


class DetailLevel(IntEnum):
    NUMBER = auto()
    NAME = auto()
    """Adds the name and range."""
    FULL = auto()
    """Adds morale, commander, status and side."""
    ARROW = auto()
    """An arrow, a number and a range, for an off-screen enemy."""


class Nameplate(NamedTuple):
    """The fields of a label that seldom change, which serve as its cache key."""

    detail: DetailLevel
    name: str
    status: str
    side: str
    struck: bool
    colour: theme.Colour
    is_target: bool
    status_tags: tuple[str, ...]
    player_name: str = ""
    """The name of the player who commands the ship, in a network battle."""


@lru_cache(maxsize=256)
def measure_size(atlas: Atlas, nameplate: Nameplate) -> tuple[float, float]:
    ctx = DrawContext(atlas, US_KEY_LABELS)
    width = (
        indicators.measure_ensign(nameplate.struck)
        + ctx.measure_text(_format_title(ctx, nameplate), theme.SMALL_STRONG)
        + 3 * PAD
    )
    match nameplate.detail:
        case DetailLevel.ARROW:
            return _ARROW_WIDTH, ARROW_HEIGHT
        case DetailLevel.NUMBER:
            return width, _BRIEF_HEIGHT
        case DetailLevel.NAME:
            return width + _RANGE_WIDTH, _BRIEF_HEIGHT
    width += _RANGE_WIDTH + (not nameplate.struck) * (
        max(ctx.measure_text(level, theme.SMALL) for level in strings.MORALE) + 8
    )
    return max(width, ctx.measure_text(nameplate.status, theme.SMALL) + 2 * PAD), _FULL_HEIGHT


def draw_nameplate(ctx: DrawContext, nameplate: Nameplate, morale: str) -> None:
    rect = Rect(0, 0, *measure_size(ctx.atlas, nameplate))
    corner = ARROW_HEIGHT / 2 if nameplate.detail is DetailLevel.ARROW else theme.CORNER
    ctx.draw_rect(rect, theme.LABEL, corner)
    if nameplate.is_target:
        ctx.draw_rect(rect, theme.scale_alpha(theme.ENEMY, 0.8), corner, stroke=1)
    if nameplate.detail is not DetailLevel.ARROW:
        x = indicators.draw_ensign(ctx, PAD, TITLE_Y, nameplate.side, nameplate.struck) + PAD
        x += (
            ctx.draw_text(x, TITLE_Y, _format_title(ctx, nameplate), theme.SMALL_STRONG, nameplate.colour) + 8
        )
    if nameplate.detail is DetailLevel.FULL:
        ctx.draw_text(x, TITLE_Y, morale, theme.SMALL, theme.IVORY)
        ctx.draw_text(PAD, _STATUS_Y, nameplate.status, theme.SMALL, theme.GREY)


def draw_range(ctx: DrawContext, text: str) -> None:
    ctx.draw_text(-PAD, TITLE_Y, text, theme.SMALL, theme.IVORY, RIGHT)


def draw_number_and_range(ctx: DrawContext, nameplate: Nameplate, text: str) -> None:
    ctx.draw_text(-_ARROW_TEXT_WIDTH / 2, 0, _get_number(nameplate), theme.SMALL_STRONG, nameplate.colour)
    ctx.draw_text(_ARROW_TEXT_WIDTH / 2, 0, text, theme.SMALL, theme.IVORY, RIGHT)


def draw_arrow(ctx: DrawContext) -> None:
    ctx.draw_polygon(0, 0, _ARROW, theme.ENEMY)


def _get_number(nameplate: Nameplate) -> str:
    return nameplate.name.rpartition(" ")[2]


def _format_title(ctx: DrawContext, nameplate: Nameplate) -> str:
    prefix = (
        f"{ctx.truncate_text(nameplate.player_name, theme.SMALL_STRONG, _PLAYER_WIDTH)} · "
        if nameplate.player_name
        else ""
    )
    if nameplate.detail is DetailLevel.NUMBER:
        return prefix + _get_number(nameplate)
    name = indicators.truncate_name(ctx, nameplate.name, theme.SMALL_STRONG, _NAME_WIDTH)
    return prefix + ", ".join((name, *nameplate.status_tags))
