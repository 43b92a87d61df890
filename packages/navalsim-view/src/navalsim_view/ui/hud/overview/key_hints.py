"""The top right corner: the battle clock, and clickable hints for the keys that no instrument shows."""

from navalsim_core import Snapshot, list_signals
from navalsim_view.input.bindings import TIME_SCALES, Action
from navalsim_view.input.gamepad_bindings import CHORD_PREFIX
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import CENTRE, ButtonId, DrawContext, DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.hud.auto_hide import AutoHide, PanelDemand
from navalsim_view.ui.hud.layout import KEY_HINT_HEIGHT, compute_layout
from navalsim_view.ui.hud.view_model import HudViewModel
from navalsim_view.ui.widgets import indicators, strings

NEXT_TIME_SCALE = ("next time scale",)

_GAP, _CLOCK_WIDTH = 4, 58


def draw_key_hints(ui: DrawList, snapshot: Snapshot, model: HudViewModel, auto_hide: AutoHide) -> list[Rect]:
    """Draw the clock and then each hint, from right to left, wrapping at the tally. Return their bounds."""
    layout = compute_layout(ui.bounds)
    right = layout.content.right
    x, y = right - _CLOCK_WIDTH, layout.content.y
    rects = [Rect(x, y, _CLOCK_WIDTH, KEY_HINT_HEIGHT)]
    ui.draw_cached(x, y, _draw_clock, strings.format_time(snapshot.time_s))
    for button, (key, label, is_learned) in _list_hints(ui, snapshot, model).items():
        demand = PanelDemand(not is_learned or model.paused)
        if opacity := auto_hide.update_opacity(button, demand, model.clock_s):
            width = indicators.measure_key(ui, key) + ui.measure_text(label, theme.SMALL) + 19
            x -= width + _GAP
            if x < layout.tally.right + _GAP:
                x, y = right - width, y + KEY_HINT_HEIGHT + _GAP
            rects.append(Rect(x, y, width, KEY_HINT_HEIGHT))
            hovered = ui.add_button(button, rects[-1])
            ui.draw_cached(x, y, _draw_hint, width, key, label, hovered, opacity=opacity)
    return rects


def _list_hints(
    ui: DrawList, snapshot: Snapshot, model: HudViewModel
) -> dict[ButtonId, tuple[str, str, bool]]:
    """Return the key, label and learned state of each hint. The menu's hint never counts as learned."""
    labels = {Action.SIGNALS: "Signals"} if model.commanding else {Action.NEXT_SHIP: "Next ship"}
    if model.commanding and _can_choose_target(snapshot, model.followed):
        labels[Action.TARGET] = "Target"
    if model.playback and snapshot.ships[model.followed].active:
        labels[Action.TAKE_COMMAND] = "Take command"
    if not (model.playback or model.room):
        labels[Action.PLAY] = "Pause"
    if model.can_fast_forward:
        labels[Action.FAST_FORWARD] = "Skip"
    first, *_, last = (ui.bindings.get_key(action) for action in TIME_SCALES)
    time_keys = f"{CHORD_PREFIX}D-pad" if ui.bindings.shows_gamepad else f"{first}–{last}"
    used = model.used_actions
    return {
        (Action.PAUSE,): (ui.bindings.get_key(Action.PAUSE), "Menu", False),
        **{
            (action,): (ui.bindings.get_key(action), label, action in used)
            for action, label in labels.items()
        },
        NEXT_TIME_SCALE: (time_keys, "Time", not used.isdisjoint(TIME_SCALES)),
    }


def _can_choose_target(snapshot: Snapshot, ship_index: int) -> bool:
    enemy_count = sum(ship.active and ship.is_enemy_of(snapshot.ships[ship_index]) for ship in snapshot.ships)
    return enemy_count > 1 and "engage-target" in list_signals(snapshot)


def _draw_clock(ctx: DrawContext, text: str) -> None:
    rect = Rect(0, 0, _CLOCK_WIDTH, KEY_HINT_HEIGHT)
    indicators.draw_panel(ctx, rect)
    ctx.draw_text(*rect.centre, text, theme.STRONG, theme.IVORY, CENTRE)


def _draw_hint(ctx: DrawContext, width: float, key: str, label: str, hovered: bool) -> None:
    indicators.draw_panel(ctx, Rect(0, 0, width, KEY_HINT_HEIGHT), theme.IVORY if hovered else theme.BORDER)
    x = indicators.draw_key(ctx, 5, KEY_HINT_HEIGHT / 2, key)
    ctx.draw_text(x + 3, KEY_HINT_HEIGHT / 2, label, theme.SMALL, theme.IVORY)
