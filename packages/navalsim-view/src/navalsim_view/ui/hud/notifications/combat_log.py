"""The combat log of broadsides, collisions, fallen masts and boardings, and the hit direction indicators."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from navalsim_core import EVENT_KINDS, Broadside, Snapshot
from navalsim_view.camera.frame_input import FrameInput
from navalsim_view.camera.shake import find_hull_hits
from navalsim_view.interpolation.state import SIDE_HEIGHT
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import DrawContext, DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.hud.notifications.collision import find_recent_contacts
from navalsim_view.ui.widgets import indicators, strings

_MAX_ENTRIES, _ROW_HEIGHT = 3, 25
_DISPLAY_S, _FADE_S, _ARC_S = 7.0, 0.8, 1.8
"""In real time."""
_MAX_BROADSIDE_S = 40.0
"""A broadside that began longer ago than this is complete."""
_SEPARATION_S = 60.0
_NAME_WIDTH = 130
_ARC_RADIUS, _ARC_STEP_DEG = 150, 45
_NO_HITS = "no hits"
_MAST_DOWN, _GRAPPLE, _MELEE, _CUT_FREE, _PRIZE = map(
    EVENT_KINDS.index, ("mast-down", "grapple", "melee", "cut-free", "prize")
)
_BOARDING_TEMPLATES = {
    _GRAPPLE: ("Grappled {}", "Grappled by {}"),
    _CUT_FREE: ("Cut free from {}", "Cut free from {}"),
    _MELEE: ("Repelled the boarders from {}", "Our boarders were repelled by {}"),
    _PRIZE: ("Took {} as a prize", "Taken by {}"),
}
"""By event kind, the (actor, target) templates. A cut-free that ends a melee uses those of `_MELEE`."""


class CombatLogEntry(NamedTuple):
    latest_s: float
    template: str
    """The message, with `{}` for the other ship's `name`."""
    name: str
    detail: str
    colour: theme.Colour
    highlighted: bool


def collect_entries(snapshot: Snapshot, ship_index: int, time_scale: int) -> list[CombatLogEntry]:
    """Return at most `_MAX_ENTRIES` recent entries for `ship_index`, in order of their start."""
    since_s = snapshot.time_s - _DISPLAY_S * time_scale
    broadsides = snapshot.broadsides(ship_index, _MAX_BROADSIDE_S + _DISPLAY_S * time_scale)
    entries = [
        _describe_broadside(snapshot, broadside, ship_index)
        for broadside in broadsides
        if broadside.latest_s > since_s and broadside.hits + broadside.misses
    ]
    entries += _describe_collisions(snapshot, ship_index, _DISPLAY_S * time_scale)
    engaged = {ship_index}.union(*((broadside.ship, broadside.other) for broadside in broadsides))
    entries += _describe_fallen_masts(snapshot, engaged, ship_index, since_s)
    entries += _describe_boardings(snapshot, ship_index, since_s)
    # If there are too many entries, drop broadsides with no hits first.
    kept = sorted(entries, key=lambda entry: (entry.detail != _NO_HITS, entry.latest_s))[-_MAX_ENTRIES:]
    return [entry for entry in entries if entry in kept]


def _describe_broadside(snapshot: Snapshot, broadside: Broadside, ship_index: int) -> CombatLogEntry:
    outgoing = broadside.ship == ship_index
    if broadside.raked:
        template = "Raked {}" if outgoing else "Raked by {}"
    elif broadside.shots:
        template = "Broadside at {}" if outgoing else "Broadside from {}"
    else:
        template = "Stray shot into {}" if outgoing else "Stray shot from {}"
    detail = strings.format_count(broadside.hits, "hit") if broadside.hits else _NO_HITS
    if casualties := broadside.casualties:
        detail += f", {strings.format_men(casualties)} {'down' if outgoing else 'lost'}"
    name = strings.format_name(snapshot.ships[broadside.other if outgoing else broadside.ship])
    return CombatLogEntry(
        broadside.latest_s, template, name, detail, theme.IVORY if outgoing else theme.ENEMY, broadside.raked
    )


def _describe_collisions(snapshot: Snapshot, ship_index: int, window_s: float) -> Iterator[CombatLogEntry]:
    """Yield an entry per contact in the last `window_s`, except for hulls separating after a boarding."""
    events = snapshot.event_columns
    for other, at_s in find_recent_contacts(snapshot, ship_index, window_s).items():
        pair = np.isin(events.ship, (ship_index, other)) & np.isin(events.other, (ship_index, other))
        separations = np.isin(events.kind, (_CUT_FREE, _PRIZE)) & (events.time_s > at_s - _SEPARATION_S)
        if not (pair & separations).any():
            name = strings.format_name(snapshot.ships[other])
            yield CombatLogEntry(at_s, "Collided with {}", name, "", theme.CAUTION, True)


def _describe_fallen_masts(
    snapshot: Snapshot, engaged: set[int], ship_index: int, since_s: float
) -> Iterator[CombatLogEntry]:
    """Yield an entry per mast that fell after `since_s` on a ship whose index is in `engaged`."""
    events = snapshot.event_columns
    for row in np.flatnonzero((events.kind == _MAST_DOWN) & (events.time_s > since_s)).tolist():
        if (index := int(events.ship[row])) in engaged:
            ship, at_s = snapshot.ships[index], events.time_s.item(row)
            casualties = events.casualties.item(row)
            plan = ship.particulars.mast_plan[events.mast.item(row)]
            is_topmast = events.z_m[row] > (plan.stump_m + plan.cap_m) / 2
            spar, name = f"{plan.name}{' top' if is_topmast else ''}mast", strings.format_name(ship)
            if index == ship_index:
                detail = f"{strings.format_men(casualties)} lost" * bool(casualties)
                yield CombatLogEntry(at_s, f"Our {spar} is down", "", detail, theme.ENEMY, True)
            else:
                yield CombatLogEntry(at_s, f"{{}} has lost its {spar}", name, "", theme.IVORY, True)


def _describe_boardings(snapshot: Snapshot, ship_index: int, since_s: float) -> Iterator[CombatLogEntry]:
    events = snapshot.event_columns
    relevant = (events.time_s > since_s) & ((events.ship == ship_index) | (events.other == ship_index))
    melee_times_s = events.time_s[relevant & (events.kind == _MELEE)]
    for row in np.flatnonzero(relevant & np.isin(events.kind, (_GRAPPLE, _CUT_FREE, _PRIZE))).tolist():
        kind, at_s = events.kind.item(row), events.time_s.item(row)
        by_enemy = events.ship.item(row) != ship_index
        ends_melee = kind == _CUT_FREE and at_s in melee_times_s
        template = _BOARDING_TEMPLATES[_MELEE if ends_melee else kind][by_enemy]
        # If this ship still has the order to board, it was the enemy that cut free.
        if template in _BOARDING_TEMPLATES[_CUT_FREE] and snapshot.ships[ship_index].boarding.ordered:
            template, by_enemy = "{} has broken free", True
        other = snapshot.ships[events.ship[row] + events.other[row] - ship_index]
        detail = f"prize crew of {other.boarding.prize_crew}" * (kind == _PRIZE and not by_enemy)
        yield CombatLogEntry(
            at_s, template, strings.format_name(other), detail, theme.ENEMY if by_enemy else theme.IVORY, True
        )


def draw_log(
    ui: DrawList, x: float, bottom: float, entries: list[CombatLogEntry], now_s: float, time_scale: int
) -> list[Rect]:
    """Draw `entries` centred on `x`, with the newest at `bottom`. Return the occupied rectangles."""
    for row, entry in enumerate(reversed(entries)):
        opacity = min(max((_DISPLAY_S - (now_s - entry.latest_s) / time_scale) / _FADE_S, 0), 1)
        ui.draw_cached(x, bottom - _ROW_HEIGHT * (row + 0.5), _draw_entry, *entry[1:], opacity=opacity)
    height = _ROW_HEIGHT * len(entries)
    return [Rect(x - 190, bottom - height, 380, height)] if entries else []


def _draw_entry(
    ctx: DrawContext, template: str, name: str, detail: str, colour: theme.Colour, highlighted: bool
) -> None:
    """Draw one entry: text in `colour`, or dark text on `colour` if `highlighted`."""
    name = indicators.truncate_name(ctx, name, theme.SMALL_STRONG, _NAME_WIDTH)
    title = template.format(name) + ":" * bool(detail)
    detail_width = ctx.measure_text(detail, theme.SMALL) + 5 if detail else 0
    width = ctx.measure_text(title, theme.SMALL_STRONG) + detail_width + 20
    ctx.draw_rect(Rect(-width / 2, -11, width, 22), colour if highlighted else theme.LABEL, theme.CORNER)
    x = 10 - width / 2
    x += ctx.draw_text(x, 0, title, theme.SMALL_STRONG, theme.INK if highlighted else colour) + 5
    ctx.draw_text(x, 0, detail, theme.SMALL, theme.INK if highlighted else theme.IVORY)


def draw_hit_indicators(ui: DrawList, frame: FrameInput, ship_index: int, time_scale: int) -> None:
    """Draw an arc around `ship_index` toward the source of each recent hit. Up is the camera's direction."""
    state, camera, _ = frame
    latest_hits = {
        round(hit.from_deg / _ARC_STEP_DEG): hit
        for hit in find_hull_hits(state, ship_index, _ARC_S * time_scale)
    }
    if not latest_hits:
        return
    deck_position = *state.positions_m[ship_index], state.sizes_m[ship_index, SIDE_HEIGHT]
    projected = camera.project(deck_position, ui.size)
    safe_area, (x, y, depth_m) = ui.bounds.inset(_ARC_RADIUS + 40), projected / ui.atlas.scale
    if depth_m < 0 or not safe_area.contains(x, y):
        x, y = safe_area.centre
    for hit in latest_hits.values():
        opacity = min(2 * (1 - hit.age_s / (_ARC_S * time_scale)), 1)
        ui.draw_cached(x, y, _draw_hit_arc, angle_deg=hit.from_deg - camera.facing_deg, opacity=opacity)


def _draw_hit_arc(ctx: DrawContext) -> None:
    ctx.draw_arc(0, 0, _ARC_RADIUS + 1, theme.SHADOW, width=7, spread_deg=15.4)
    ctx.draw_arc(0, 0, _ARC_RADIUS, theme.ENEMY, width=5, spread_deg=15)
    base_y = -_ARC_RADIUS - 17.0
    ctx.draw_polygon(0, 0, ((-8.0, base_y), (8.0, base_y), (0.0, base_y + 14)), theme.ENEMY)
