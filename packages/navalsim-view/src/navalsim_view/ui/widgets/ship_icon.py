"""A top-down icon of a ship class, bow to the right, generated from its hull, guns, masts and spars."""

import math

import numpy as np

from navalsim_core import ShipClass
from navalsim_view.render.ship.geometry.hull_surface import compute_outline
from navalsim_view.render.ship.model.masts import get_mast_positions_m
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import DrawContext

LENGTH_OVER_ALL = 1.28
"""The icon's length including the bowsprit, in hull lengths."""

_BRACE_ANGLE = math.radians(40)
_YARD_LENGTHS = (0.46, 0.52, 0.38)
_BARREL_M = {"long": 1.5, "carronade": 0.9}


def draw_icon(ctx: DrawContext, particulars: ShipClass, points_per_m: float) -> None:
    """Draw the class `particulars` at a scale of `points_per_m`, with its stern at the origin."""
    length = particulars.length_m * points_per_m
    across, along = (compute_outline(particulars) * points_per_m + (0, length / 2)).T
    half_outline = slice(len(along) // 2, None, -1)
    for gun in particulars.guns:
        x, sign = length / 2 + gun.along_m * points_per_m, 1 if gun.battery == "starboard" else -1
        y = float(np.interp(x, along[half_outline], across[half_outline]))
        ctx.draw_line(x, sign * (y - 1), x, sign * (y + _BARREL_M[gun.kind] * points_per_m), theme.INK, 1.1)

    outline = tuple(zip(along.tolist(), across.tolist(), strict=True))
    ctx.draw_polygon(0, 0, outline, theme.DECK)
    for seam in (-0.5, -0.17, 0.17, 0.5):
        y = seam * float(across.max())
        ctx.draw_line(1, y, length * (0.97 - 0.1 * abs(seam)), y, theme.DIVIDER, 0.6)
    ctx.draw_polygon(0, 0, outline, theme.INK, stroke=1.3)
    ctx.draw_line(length * 0.94, 0, length * LENGTH_OVER_ALL, 0, theme.INK, 1.4)

    mast_xs = [length / 2 + along_m * points_per_m for along_m in get_mast_positions_m(particulars)]
    for mast_index, (x, boom_end) in enumerate(zip(mast_xs, [*mast_xs[1:], -0.06 * length], strict=True)):
        yard_length = _YARD_LENGTHS[min(mast_index, len(_YARD_LENGTHS) - 1)]
        if ("main" if mast_index else "fore") in particulars.fore_and_aft_groups:
            ctx.draw_line(x, 0, boom_end, 0.14 * length, theme.INK, 1.4)
        else:
            dx, dy = (
                length * yard_length / 2 * math.sin(_BRACE_ANGLE),
                length * yard_length / 2 * math.cos(_BRACE_ANGLE),
            )
            ctx.draw_line(x - dx, -dy, x + dx, dy, theme.INK, 1.4)
        ctx.draw_arc(x, 0, 2.6, theme.INK)
        ctx.draw_arc(x, 0, 1.2, theme.PAPER)
