"""The panel beside the minimap: keys for the zoom views and overlays, and the range rings' distances."""

from navalsim_view.camera.frame_input import FrameInput
from navalsim_view.camera.targeting import get_relative_bearing_deg
from navalsim_view.input.bindings import Action
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import RIGHT, DrawContext, DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.hud.view_model import HudViewModel
from navalsim_view.ui.widgets import indicators, strings

WIDTH, HEIGHT = 152, 118

_ROW_HEIGHT = 22
_ROWS = {
    Action.BROADSIDE_VIEW: "Look abeam",
    Action.TELESCOPE: "Telescope",
    Action.RINGS: "Rings",
    Action.MINIMAP: "Minimap",
    Action.MUTE: "Sound",
}


def draw_toggles(ui: DrawList, x: float, y: float, model: HudViewModel, frame: FrameInput) -> None:
    """Draw the panel at (`x`, `y`), with the ring ranges of the battery that faces the target."""
    ships, target, rings = frame.state.snapshot.ships, frame.overlays.target_index, frame.overlays.rings
    battery_index = target is None or get_relative_bearing_deg(ships[model.followed], ships[target]) > 0
    for row, action in list(enumerate(_ROWS))[2:]:
        ui.add_button((action,), Rect(x, y + 4 + _ROW_HEIGHT * row, WIDTH, _ROW_HEIGHT))
    ui.draw_cached(x, y, _draw_panel, rings and rings.ranges_m[battery_index], model.minimap, model.sound)


def _draw_panel(
    ctx: DrawContext, rings_m: tuple[float, float] | None, minimap_on: bool, sound_on: bool
) -> None:
    indicators.draw_panel(ctx, Rect(0, 0, WIDTH, HEIGHT))
    range_text = (
        ", ".join(strings.format_yards(range_m, coarse=True) for range_m in rings_m).replace(" yd,", ",")
        if rings_m
        else "off"
    )
    states = ("hold", "hold", range_text, *("on" if enabled else "off" for enabled in (minimap_on, sound_on)))
    for row, ((action, label), state) in enumerate(zip(_ROWS.items(), states, strict=True)):
        y = 4 + _ROW_HEIGHT * (row + 0.5)
        ctx.draw_text(indicators.draw_keys(ctx, 7, y, action) + 2, y, label, theme.SMALL, theme.GREY)
        ctx.draw_text(WIDTH - 7, y, state, theme.SMALL, theme.GREY if row < 2 else theme.IVORY, RIGHT)
