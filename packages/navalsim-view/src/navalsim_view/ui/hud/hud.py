"""Draws the whole HUD: instruments, notifications and ship labels."""

from collections.abc import Callable

from navalsim_core import Ship, Tally
from navalsim_view.camera.frame_input import FrameInput
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import CENTRE, DrawContext, DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.hud import auto_hide
from navalsim_view.ui.hud.instruments import (
    chasers,
    compass,
    masts,
    orders,
    readouts,
    ship_status,
    stations,
    telescope,
    weather,
)
from navalsim_view.ui.hud.labels.popups import PopupSizes
from navalsim_view.ui.hud.labels.screen_bounds import compute_ship_rects
from navalsim_view.ui.hud.layout import TAB_HEIGHT, TALLY, compute_layout
from navalsim_view.ui.hud.notifications import banners, boarding, combat_log, notices
from navalsim_view.ui.hud.overview import key_hints, minimap, overlay_toggles, scoreboard, signals, timeline
from navalsim_view.ui.hud.state import HudState
from navalsim_view.ui.hud.view_model import HudViewModel
from navalsim_view.ui.widgets import indicators


def draw_hud(
    ui: DrawList,
    frame: FrameInput,
    model: HudViewModel,
    hud_state: HudState | None = None,
    popups: PopupSizes | None = None,
) -> list[Rect]:
    """Draw the HUD and return its rectangles. Reuse `hud_state` across frames.

    It reserves a free rectangle in `hud_state.popups.rects` for each of `popups`, which the caller draws.
    """
    hud_state = hud_state or HudState()
    hud_state.update(frame, model)
    snapshot = frame.state.snapshot
    ship = snapshot.ships[model.followed]
    if model.telescope_progress:
        telescope.draw_mask(ui, model.telescope_progress)
    combat_log.draw_hit_indicators(ui, frame, ship.index, model.time_scale)
    ui.dimmed_actions = frozenset() if model.paused else model.used_actions
    occupied = _draw_bottom_row(ui, frame, model.predicted_ship or ship, model, hud_state)
    ui.dimmed_actions = frozenset()
    occupied += _draw_top_row(ui, frame, ship, model, hud_state)
    if model.telescope_target is not None:
        occupied.append(telescope.draw_report(ui, snapshot, ship.index, model.telescope_target))

    ship_rects, layout = compute_ship_rects(ui, frame.state, frame.camera), hud_state.popups
    visible_notices = notices.collect_notices(snapshot, model)
    sizes = {name: notices.measure_notice(ui, notice) for name, notice in visible_notices.items()}
    target_index = frame.overlays.target_index if model.telescope_target is None else model.telescope_target
    target_rect = None if target_index is None else ship_rects.get(target_index)
    sizes = dict(sorted({**(popups or {}), **sizes}.items(), key=lambda item: item[0] != notices.OUTCOME))
    layout.arrange(sizes, ui.bounds, occupied, target_rect, ship_rects.get(ship.index))
    hud_state.labels.draw(ui, frame, model, ship_rects, [*occupied, *layout.rects.values()])
    for name, notice in visible_notices.items():
        notices.draw_notice(ui, notice, layout.rects[name])
    hud_state.labels.draw_hovered(ui, frame, model)
    return occupied + [layout.rects[name] for name in visible_notices]


def _draw_bottom_row(
    ui: DrawList, frame: FrameInput, ship: Ship, model: HudViewModel, hud_state: HudState
) -> list[Rect]:
    snapshot = frame.state.snapshot
    features, demands = snapshot.features, auto_hide.compute_demands(snapshot, ship, model)
    content, compass_rect, readouts_rect, bar, map_rect, *_ = rects = compute_layout(ui.bounds, features)
    toggles_right = map_rect.x - 4 if model.minimap else content.right
    width, height = overlay_toggles.WIDTH, overlay_toggles.HEIGHT
    toggles = Rect(toggles_right - width, content.bottom - height, width, height)
    compass.draw_compass(ui, *compass_rect.centre, frame.state, ship, frame.overlays.target_index)
    readouts.draw_readouts(ui, readouts_rect.x, readouts_rect.y, ship, model)
    stations.draw_stations(ui, bar, ship, model.commanding)
    occupied = [readouts_rect, _add_tab_space(compass_rect), _add_tab_space(bar)]
    top = occupied[-1].y

    def draw_optional(name: str, rect: Rect, draw: Callable[[], object]) -> None:
        """Call `draw` if the panel `name` is in demand, `rect` is hovered, or the battle is paused."""
        demand = demands[name]
        if model.paused or (ui.pointer and rect.contains(*ui.pointer)):
            demand = demand._replace(needed=True)
        if opacity := hud_state.auto_hide.update_opacity(name, demand, model.clock_s):
            with ui.fade(opacity):
                draw()
            occupied.append(rect)

    draw_optional(
        "toggles", toggles, lambda: overlay_toggles.draw_toggles(ui, toggles.x, toggles.y, model, frame)
    )
    if rects.orders.height:
        draw_optional(
            "orders",
            rects.orders,
            lambda: orders.draw_orders(ui, rects.orders, snapshot, ship, model.commanding),
        )
    if features.chase_guns:
        draw_optional(
            "chasers", rects.chasers, lambda: chasers.draw_chasers(ui, rects.chasers, ship, model.commanding)
        )
    if features.weather or features.staysails:
        local_kn = hud_state.local_wind_kn
        draw_optional(
            "weather",
            _add_tab_space(rects.weather),
            lambda: weather.draw_weather(ui, rects.weather, snapshot.wind, ship, local_kn, model.commanding),
        )
    if features.falling_masts and ship.masts:
        draw_optional("masts", _add_tab_space(rects.masts), lambda: masts.draw_masts(ui, rects.masts, ship))
    if model.minimap:
        minimap.draw_minimap(ui, *map_rect.centre, frame, ship.index, hud_state.minimap_range_m)
        occupied.append(map_rect.inset(-5))
    if model.playback:
        top = min(top, toggles.y - 4) - timeline.HEIGHT
        occupied.append(Rect(bar.x, top, max(bar.right, map_rect.x - 4) - bar.x, timeline.HEIGHT))
        timeline.draw_timeline(ui, occupied[-1], snapshot.time_s, model.playback)
    occupied += boarding.draw_boarding(
        ui, content.right, min(top, map_rect.y - 12), snapshot, ship, hud_state.grapple_candidate
    )
    now_s = frame.state.time_s
    return occupied + combat_log.draw_log(
        ui, bar.centre[0], top, hud_state.log_entries, now_s, model.time_scale
    )


def _add_tab_space(rect: Rect) -> Rect:
    return rect._replace(y=rect.y - TAB_HEIGHT, height=rect.height + TAB_HEIGHT)


def _draw_top_row(
    ui: DrawList, frame: FrameInput, ship: Ship, model: HudViewModel, hud_state: HudState
) -> list[Rect]:
    content, snapshot = compute_layout(ui.bounds).content, frame.state.snapshot
    centre_x = content.centre[0]
    ui.draw_cached(centre_x, content.y, _draw_tally, ship.tally)
    status_height = ship_status.draw_status(ui, content.x, content.y, ship)
    left = Rect(content.x, content.y, ship_status.WIDTH, status_height + TAB_HEIGHT)
    hints = key_hints.draw_key_hints(ui, snapshot, model, hud_state.auto_hide)
    x, y = content.right - signals.WIDTH, hints[-1].bottom + 4
    signals_rect = signals.draw_signals(ui, x, y, snapshot, ship.side, model.signal_cursor, model.room)
    occupied = [left, *hints, signals_rect]
    if model.room:
        occupied += banners.draw_room_toasts(ui, content.right, occupied[-1].bottom, model.room)
    if len(snapshot.ships) > 2:
        occupied.append(scoreboard.draw_scoreboard(ui, left.right + 4, content.y, snapshot, ship))
    occupied += banners.draw_strikes(ui, left.x, left.bottom - 4, snapshot, model)

    occupied.append(TALLY.translate(centre_x, content.y))
    if hud_state.collision_index is not None and model.collision_warning and ship.active:
        other = snapshot.ships[hud_state.collision_index]
        occupied.append(banners.draw_collision_warning(ui, centre_x, occupied[-1].bottom, ship, other))
    if banners.is_overpressed(snapshot, ship):
        occupied.append(banners.draw_sail_warning(ui, centre_x, occupied[-1].bottom, ship, model.commanding))
    return occupied


def _draw_tally(ctx: DrawContext, tally: Tally) -> None:
    indicators.draw_panel(ctx, TALLY)
    counts = {"Misses": tally.misses, "Hull hits": tally.hull_hits, "Rig hits": tally.rig_hits}
    for cell, (title, count) in zip(TALLY.inset(4).split_columns(3), counts.items(), strict=True):
        ctx.draw_text(cell.centre[0], 13, title, theme.CAPTION, theme.BRASS, CENTRE)
        ctx.draw_text(cell.centre[0], 30, f"{count:,}", theme.STRONG, theme.IVORY, CENTRE)
