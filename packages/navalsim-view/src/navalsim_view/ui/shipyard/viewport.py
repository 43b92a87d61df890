"""The area of the shipyard page through which the 3D preview is visible."""

from navalsim_core import ShipClass
from navalsim_view.camera.frame_input import FrameInput
from navalsim_view.input.bindings import Action
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import CENTRE, RIGHT, DrawContext, DrawList
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.shipyard import legend
from navalsim_view.ui.widgets import indicators, ship_icon, strings
from navalsim_view.ui.widgets.labels import ProgressBar
from navalsim_view.ui.widgets.panels import draw_double_border

CAPTION_HEIGHT = 28

_TAG_WIDTH, _TAG_HEIGHT = 150, 20
_ICON_LENGTH = 320


def draw_frame(ui: DrawList, viewport: Rect) -> None:
    """Fill the window outside `viewport`, and draw borders around both."""
    bounds = ui.bounds
    for margin in (
        bounds._replace(height=viewport.y),
        Rect(0, viewport.bottom, bounds.width, bounds.bottom - viewport.bottom),
        bounds._replace(width=viewport.x),
        Rect(viewport.right, 0, bounds.right - viewport.right, bounds.height),
    ):
        ui.draw_rect(margin, theme.PAPER)
    draw_double_border(ui, bounds)
    ui.draw_rect(viewport.inset(-1), theme.INK, stroke=2)
    ui.draw_rect(viewport.inset(-4), theme.DIVIDER, stroke=1)


def draw_caption(ctx: DrawContext, ships: tuple[ShipClass, ...], width: float) -> None:
    """Draw the camera keys and a description of `ships`. The origin is the viewport's lower left corner."""
    y, x = CAPTION_HEIGHT / 2 + 4, 0.0
    for actions, label in (
        ((Action.TURN_LEFT, Action.TURN_RIGHT), "or drag: turn"),
        ((Action.NEARER, Action.FARTHER), "or wheel: zoom"),
    ):
        for action in actions:
            x = indicators.draw_key(ctx, x, y, ctx.bindings.get_key(action), theme.SEPIA)
        x += ctx.draw_text(x + 2, y, label, theme.SMALL, theme.SEPIA) + 14
    rig = f"{strings.format_label(ships[0].rig)} rig, {strings.format_count(ships[0].masts, 'mast')}"
    text = ctx.truncate_text(rig if len(ships) == 1 else "To one scale", theme.SMALL_STRONG, width - x)
    ctx.draw_text(width, y, text, theme.SMALL_STRONG, theme.INK, RIGHT)


def draw_class_tags(ui: DrawList, viewport: Rect, frame: FrameInput) -> None:
    """Draw each ship's class at the bottom of `viewport`. If two overlap, the farther ship's is raised."""
    ships, placed = frame.state.snapshot.ships, Rect(0, 0, 0, 0)
    projected = frame.camera.project(frame.state.matrices[:, :3, 3], ui.size)
    for index in projected[:, 2].argsort().tolist():
        ship, colour, x = ships[index], legend.COLOURS[index], float(projected[index, 0]) / ui.atlas.scale
        name = ui.truncate_text(ship.particulars.label, theme.SMALL_STRONG, _TAG_WIDTH)
        width = ui.measure_text(name, theme.SMALL_STRONG) + 16
        left = min(max(x - width / 2, viewport.x + 8), viewport.right - 8 - width)
        tag = Rect(left, viewport.bottom - 8 - _TAG_HEIGHT, width, _TAG_HEIGHT)
        placed = tag.translate(0, -_TAG_HEIGHT - 3) if tag.overlaps(placed) else tag
        ui.draw_rect(placed, theme.PAPER, theme.CORNER)
        ui.draw_text(*placed.centre, name, theme.SMALL_STRONG, colour, CENTRE)


def draw_placeholder(
    ui: DrawList, viewport: Rect, ships: tuple[ShipClass, ...], warm_up_progress: float
) -> None:
    """Draw icons of `ships` and a progress bar in `viewport`, while the simulation compiles."""
    ui.draw_rect(viewport.inset(1), theme.TINT)
    points_per_m = _ICON_LENGTH / ship_icon.LENGTH_OVER_ALL / max(ship.length_m for ship in ships)
    x, spacing = viewport.centre[0], (viewport.height - 70) / len(ships)
    for index, ship in enumerate(ships):
        y = viewport.y + (index + 0.5) * spacing
        ui.draw_cached(x - _ICON_LENGTH / 2, y, ship_icon.draw_icon, ship, points_per_m)
    ui.draw_text(x, viewport.bottom - 50, "Preparing the simulation", theme.BODY, theme.INK, CENTRE)
    bar = Rect(x - 104, viewport.bottom - 32, 208, 4)
    ui.draw_rect(bar.inset(-2), theme.SEPIA, 2, stroke=1)
    ProgressBar(warm_up_progress).draw(ui, bar)
