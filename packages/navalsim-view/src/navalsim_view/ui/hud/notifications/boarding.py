"""The boarding panel above the minimap: the conditions for grappling, the melee, both crews and the odds."""

import math
from itertools import islice

from navalsim_core import GrappleCandidate, Ship, Snapshot, units
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import CENTRE, RIGHT, DrawContext, DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.widgets import indicators, strings

_PANEL = Rect(-190, 0, 380, 46)
_ODDS_HEIGHT = 42
"""The height that the row of crews and odds adds to `_PANEL`."""
_CONTENT = _PANEL.inset(10)
_HEADER_Y, _DETAIL_Y, _ODDS_Y, _GAUGE_Y = 14, 33, 58, 75
_NAME_WIDTH, _CREW_WIDTH = 150, 122
_DISPLAY_RANGE_FACTOR = 3
"""Unless boarding is ordered, the panel is shown only within this multiple of `grapple_m`."""
_POOR_PERCENT, _GOOD_PERCENT = 35, 65


def find_candidate(snapshot: Snapshot, own_ship: Ship) -> GrappleCandidate | None:
    """Return the nearest enemy that `own_ship` could grapple, or None if the panel should be hidden."""
    boarding = own_ship.boarding
    if not own_ship.active or not boarding.grapple_m:
        return None
    # The nearest hull may not have the nearest centre.
    candidates = islice(snapshot.iter_grapple_candidates(own_ship.index), 2)
    nearest = min(candidates, key=lambda candidate: candidate.gap_m, default=None)
    max_gap_m = math.inf if boarding.ordered else _DISPLAY_RANGE_FACTOR * boarding.grapple_m
    return nearest if nearest and nearest.gap_m < max_gap_m else None


def draw_boarding(
    ui: DrawList,
    right: float,
    bottom: float,
    snapshot: Snapshot,
    own_ship: Ship,
    candidate: GrappleCandidate | None,
) -> list[Rect]:
    """Draw the panel with its lower right corner at (`right`, `bottom`). Return the occupied rectangles."""
    if own_ship.grappled_to is not None:
        other, candidate = snapshot.ships[own_ship.grappled_to], None
    elif candidate:
        other = snapshot.ships[candidate.ship]
    else:
        return []
    percent = _compute_win_percent(snapshot, own_ship, other)
    panel = _PANEL._replace(height=_PANEL.height + _ODDS_HEIGHT * (percent is not None))
    x, y, name = right - panel.right, bottom - panel.height, strings.format_name(other)
    if candidate:
        ui.draw_cached(x, y, _draw_header, panel, _get_approach_template(snapshot, own_ship), name, False)
        _draw_requirements(ui, x, y, own_ship, candidate)
    else:
        is_alarm = percent is not None and percent < _POOR_PERCENT
        ui.draw_cached(x, y, _draw_header, panel, _get_melee_template(own_ship, other), name, is_alarm)
        ui.draw_cached(x, y, _draw_melee_bar, indicators.round_gauge(own_ship.boarding.gain))
    if percent is not None:
        caption = "to win" if own_ship.boarding.ordered else "if we board" if candidate else "to repel them"
        ui.draw_cached(x, y, _draw_odds, percent, caption)
        for ship in (own_ship, other):
            morale = indicators.round_gauge(ship.morale), strings.format_morale(ship.morale)
            ui.draw_cached(x, y, _draw_crew, ship.fit_count, *morale, ship is other)
    return [panel.translate(x, y)]


def _compute_win_percent(snapshot: Snapshot, own_ship: Ship, other: Ship) -> int | None:
    """Return the odds of `own_ship` from 1 to 99, or None if a ship has struck or both are breaking off."""
    is_breaking_off = own_ship.grappled_to is not None and not (
        own_ship.boarding.ordered or other.boarding.ordered
    )
    if is_breaking_off or not (own_ship.active and other.active):
        return None
    odds = snapshot.compute_boarding_odds(own_ship.index, other.index)
    return None if odds is None else min(max(round(100 * odds), 1), 99)


def _get_approach_template(snapshot: Snapshot, own_ship: Ship) -> str:
    """Return the header before grappling, with `{}` for the enemy's name."""
    if not own_ship.boarding.ordered:
        return "Near {}: no order to board"
    wait_s = math.ceil(own_ship.boarding.ready_at_s - snapshot.time_s)
    return f"Grapnels ready for {{}} in {wait_s} s" if wait_s > 0 else "Closing to board {}"


def _get_melee_template(own_ship: Ship, other: Ship) -> str:
    """Return the header while lashed, with `{}` for the name of `other`. Only the odds say who is winning."""
    has_started = own_ship.boarding.gain != 0
    if own_ship.boarding.ordered:
        return "Boarding {}" if has_started else "Grappled to {}: hauling in, and arming"
    if other.boarding.ordered:
        return "Boarded by {}" if has_started else "Grappled by {}: cutting free"
    return "Breaking off from {}"


def _draw_header(ctx: DrawContext, panel: Rect, template: str, name: str, is_alarm: bool) -> None:
    indicators.draw_panel(ctx, panel)
    if is_alarm:
        ctx.draw_rect(panel._replace(height=25).inset(1).translate(0, 1), theme.ALARM, theme.CORNER)
    text = template.format(indicators.truncate_name(ctx, name, theme.SMALL_STRONG, _NAME_WIDTH))
    ctx.draw_text(0, _HEADER_Y, text, theme.SMALL_STRONG, theme.IVORY, CENTRE)


def _draw_requirements(ui: DrawList, x: float, y: float, own_ship: Ship, candidate: GrappleCandidate) -> None:
    boarding = own_ship.boarding
    gap_text = f"Gap {strings.format_yards(candidate.gap_m)}, limit {boarding.grapple_m / units.YARD_M:.0f}"
    speed_text = f"Speeds differ {candidate.relative_speed_kn:.1f} kn, limit {boarding.grapple_kn:.2g}"
    ui.draw_cached(x, y, _draw_requirement, gap_text, candidate.gap_met, False)
    ui.draw_cached(x, y, _draw_requirement, speed_text, candidate.speed_met, True)


def _draw_requirement(ctx: DrawContext, text: str, met: bool, is_second: bool) -> None:
    x = _CONTENT.x + 156 * is_second
    if met:
        ctx.draw_polygon(x + 5, _DETAIL_Y, indicators.CHECK_MARK, theme.FRIEND)
    else:
        ctx.draw_arc(x + 5, _DETAIL_Y, 4, theme.CAUTION, width=1.2)
    ctx.draw_text(x + 15, _DETAIL_Y, text, theme.SMALL, theme.FRIEND if met else theme.CAUTION)


def _draw_melee_bar(ctx: DrawContext, gain: float) -> None:
    """Draw `gain`, from -1 to 1, as a bar across both decks, coloured by the side that holds each part."""
    y = _DETAIL_Y + 2
    ctx.draw_text(_CONTENT.x, y, "Our deck", theme.SMALL, theme.GREY)
    ctx.draw_text(_CONTENT.right, y, "Their deck", theme.SMALL, theme.GREY, RIGHT)
    bar = Rect(-108, y - 3, 216, 6)
    ctx.draw_rect(bar, theme.ENEMY, 1)
    ctx.draw_rect(bar._replace(width=bar.width * (1 + gain) / 2), theme.FRIEND, 1)
    ctx.draw_rect(Rect(-1, y - 6, 2, 12), theme.IVORY)


def _draw_odds(ctx: DrawContext, percent: int, caption: str) -> None:
    colour = (
        theme.WARNING if percent < _POOR_PERCENT else theme.FRIEND if percent > _GOOD_PERCENT else theme.IVORY
    )
    ctx.draw_text(0, _ODDS_Y, f"{percent}%", theme.HEADING, colour, CENTRE)
    ctx.draw_text(0, _GAUGE_Y + 1, caption, theme.SMALL, theme.GREY, CENTRE)


def _draw_crew(ctx: DrawContext, fit_count: int, morale: float, morale_label: str, is_enemy: bool) -> None:
    """Draw one ship's men and morale: an enemy's on the right, and otherwise on the left."""
    x, colour = (_CONTENT.right - _CREW_WIDTH, theme.ENEMY) if is_enemy else (_CONTENT.x, theme.FRIEND)
    ctx.draw_text(x, _ODDS_Y + 2, strings.format_men(fit_count), theme.SMALL_STRONG, colour)
    ctx.draw_text(x + _CREW_WIDTH, _ODDS_Y + 2, morale_label, theme.SMALL, theme.IVORY, RIGHT)
    indicators.draw_gauge(ctx, Rect(x, _GAUGE_Y - 3, _CREW_WIDTH, 5), morale, colour)
