"""Notices: light panels with a title, lines of text and buttons, which are positioned as popups."""

from collections.abc import Iterable
from typing import NamedTuple

import attrs

from navalsim_core import (
    AutoTrim,
    Board,
    Brace,
    ChaseOrder,
    Command,
    FireNow,
    GunOrder,
    Helm,
    SetSail,
    SetShot,
    SetStaysails,
    SetTarget,
    Signal,
    Snapshot,
)
from navalsim_view.input.bindings import Action
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import CENTRE, DrawContext, DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.hud.view_model import HudViewModel, NoticeButton
from navalsim_view.ui.widgets import indicators, strings
from navalsim_view.ui.widgets.buttons import Button, ignore_input

OUTCOME = "outcome"
"""The popup name of the notice of a decided battle. It has first choice of position."""

_MAX_LINE_WIDTH, _PAD = 450, 20
_TITLE_HEIGHT, _LINE_SPACING = 32, 1.4
_BUTTON_WIDTH, _BUTTON_HEIGHT, _BUTTON_GAP = 124, 28, 8
_FRAME_WIDTH = 3


class Notice(NamedTuple):
    title: str
    paragraphs: tuple[str, ...]
    style: theme.TextStyle = theme.BODY
    buttons: tuple[NoticeButton, ...] = ()
    ensign: str | None = None
    """The side whose ensign is drawn on each side of `title`."""


def collect_notices(snapshot: Snapshot, model: HudViewModel) -> dict[str, Notice]:
    """Return the notices to show, by popup name."""
    notices = {}
    if model.pause_notice or model.pending_commands:
        notices["pending"] = _create_pending_notice(snapshot, model)
    if model.strike_notice:
        notices["strike"] = Notice("", (strings.STRIKE_NOTICE,), theme.NOTICE)
    if model.outcome_buttons is not None and (outcome := _create_outcome_notice(snapshot, model)):
        notices[OUTCOME] = outcome
    if model.message:
        notices["message"] = Notice("", (model.message,))
    return notices


def describe_commands(snapshot: Snapshot, commands: Iterable[Command]) -> list[str]:
    """Return one line per subject of `commands`. A later command replaces an earlier one on its subject."""
    values = dict(_describe_command(snapshot, command) for command in commands)
    return [f"{subject}: {value}" for subject, value in values.items()]


def _describe_command(snapshot: Snapshot, command: Command) -> tuple[str, str]:
    match command:
        case Helm(position):
            return (
                "Helm",
                "hard to port" if position < 0 else "hard to starboard" if position else "amidships",
            )
        case SetSail(level):
            return "Sail", strings.SAIL_LEVELS[level]
        case Brace(group, angle_deg):
            return f"{group.title()} trim", f"for wind from {'starboard' if angle_deg > 0 else 'port'}"
        case GunOrder(battery, order):
            return f"{battery.title()} guns", strings.GUN_ORDERS[order]
        case SetShot(battery, shot):
            return f"{battery.title()} shot", shot
        case Signal(name):
            return "Signal", strings.SIGNALS[name]
        case SetTarget(index):
            return "Target", "none" if index is None else strings.format_name(snapshot.ships[index])
        case ChaseOrder(order):
            return "Chase guns", order.replace("-", " ")
        case FireNow(battery):
            return f"{battery.title()} broadside", "fire now"
        case AutoTrim(on):
            return "Auto-trim", "on" if on else "off"
        case Board(on):
            return "Boarders", "board" if on else "recall"
        case SetStaysails(on):
            return "Staysails", "set" if on else "take in"
    return type(command).__name__, ", ".join(map(str, attrs.astuple(command)))


def _create_pending_notice(snapshot: Snapshot, model: HudViewModel) -> Notice:
    lines = describe_commands(snapshot, model.pending_commands)
    heading = "Orders pending until you resume:" if lines else "Orders given now apply on resuming."
    paragraphs = (heading, *lines) * model.commanding
    if not model.pause_notice:
        return Notice("", paragraphs, theme.SMALL)
    return Notice("Paused", paragraphs, theme.SMALL, (NoticeButton((Action.PLAY,), "Resume", Action.PLAY),))


def _create_outcome_notice(snapshot: Snapshot, model: HudViewModel) -> Notice | None:
    """Return the notice for a decided battle, or None if it is undecided or had only one side."""
    losers = snapshot.defeated_sides
    strike_times_s = [ship.struck_at_s or 0 for ship in snapshot.ships if ship.side in losers]
    if not strike_times_s:
        return None
    winner = next((ship.side for ship in snapshot.ships if ship.side not in losers), None)
    if winner is None:
        title = "Both sides have struck"
    elif model.own_side:
        title = "You have won" if winner == model.own_side else "You have lost"
    else:
        title = f"The {winner.capitalize()} has won"
    paragraphs = [
        f"The {side.capitalize()} has no ship left fighting after {strings.format_time(max(strike_times_s))}."
        for side in losers
    ]
    casualties = {ship.side: 0 for ship in snapshot.ships}
    for ship in snapshot.ships:
        casualties[ship.side] += ship.casualties
    losses = ", ".join(f"{side.capitalize()} {count:,}" for side, count in casualties.items())
    return Notice(
        title, (*paragraphs, f"Men lost: {losses}"), theme.BODY, model.outcome_buttons or (), winner
    )


def measure_notice(ctx: DrawContext, notice: Notice) -> tuple[float, float]:
    lines = _wrap_paragraphs(ctx, notice)
    width = max(
        ctx.measure_text(notice.title, theme.LARGE) + 4 * indicators.FLAG_WIDTH * bool(notice.ensign),
        (_BUTTON_WIDTH + _BUTTON_GAP) * len(notice.buttons),
        *(ctx.measure_text(line, notice.style) for line in lines),
    )
    height = _TITLE_HEIGHT * bool(notice.title) + notice.style.size * _LINE_SPACING * len(lines)
    return width + 2 * _PAD, height + (_BUTTON_HEIGHT + 2 * _BUTTON_GAP) * bool(notice.buttons) + _PAD


def draw_notice(ui: DrawList, notice: Notice, rect: Rect) -> None:
    ui.draw_cached(rect.x, rect.y, _draw_body, notice, rect.width, rect.height)
    if not notice.buttons:
        return
    row = rect.centre_rect((_BUTTON_WIDTH + _BUTTON_GAP) * len(notice.buttons) - _BUTTON_GAP, _BUTTON_HEIGHT)
    cells = row._replace(y=rect.bottom - 14 - _BUTTON_HEIGHT).split_columns(len(notice.buttons), _BUTTON_GAP)
    for (button_id, label, action), cell in zip(notice.buttons, cells, strict=True):
        text = f"{label} ({indicators.get_key_label(ui, ui.bindings.get_key(action))})" if action else label
        Button(button_id, text, ignore_input, theme.SMALL_STRONG, filled=cell is cells[0]).draw(ui, cell)


def _wrap_paragraphs(ctx: DrawContext, notice: Notice) -> list[str]:
    return [line for text in notice.paragraphs for line in ctx.wrap_text(text, notice.style, _MAX_LINE_WIDTH)]


def _draw_body(ctx: DrawContext, notice: Notice, width: float, height: float) -> None:
    rect, x, y = Rect(0, 0, width, height), width / 2, _PAD / 2
    ctx.draw_rect(rect.translate(0, 2), theme.SHADOW, 6, blur=5)
    ctx.draw_rect(rect, theme.PAPER, theme.CORNER)
    ctx.draw_rect(rect.inset(4), theme.DIVIDER, stroke=1)
    if notice.title:
        title_y = y + _TITLE_HEIGHT / 2
        offset = ctx.draw_text(x, title_y, notice.title, theme.LARGE, theme.INK, CENTRE) / 2 + 14
        if notice.ensign:
            ctx.draw_rect(rect, theme.BRASS, theme.CORNER, stroke=_FRAME_WIDTH)
            for ensign_x in (x - offset - indicators.FLAG_WIDTH, x + offset):
                indicators.draw_ensign(ctx, ensign_x, title_y, notice.ensign)
        y += _TITLE_HEIGHT
    line_height = notice.style.size * _LINE_SPACING
    for row, line in enumerate(_wrap_paragraphs(ctx, notice)):
        ctx.draw_text(x, y + line_height * (row + 0.5), line, notice.style, theme.INK, CENTRE)
