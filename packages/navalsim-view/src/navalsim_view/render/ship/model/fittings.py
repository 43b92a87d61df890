"""Builds deck fittings: hatches, wheel, capstan, boats, hammocks, anchors and lanterns."""

import numpy as np

from navalsim_view.interpolation.numeric import Floats
from navalsim_view.render.ship.builders.model_builder import ModelBuilder
from navalsim_view.render.ship.builders.solid_builder import SolidBuilder
from navalsim_view.render.ship.geometry.hull_surface import HullSurface
from navalsim_view.render.ship.geometry.mesh import (
    FORWARD,
    MIRROR,
    STARBOARD,
    UP,
    lerp,
    sample_bezier,
    stack_xyz,
)
from navalsim_view.render.ship.livery import texture_layout
from navalsim_view.render.ship.livery.texture_layout import (
    BLACK,
    DECK,
    GILT,
    GLASS,
    OAK,
    OCHRE,
    RED,
    SPAR,
    TAR,
    WHITE,
)
from navalsim_view.render.ship.model.hull import get_inner_point

WHEEL_POSITION = -0.262
"""The wheel's y coordinate, in hull lengths."""


def build_fittings(parts: ModelBuilder, hull: HullSurface, masts_m: list[float]) -> None:
    decks, length, details = hull.decks, hull.length_m, parts.details
    for mast_m in masts_m:
        _add_bitts(details, hull, mast_m)
    _add_anchors(parts, hull)
    _add_hammocks(parts.solids, hull)

    def select_clear_positions(*fractions: float) -> list[float]:
        positions_m = np.multiply(fractions, length)
        return [y for y in positions_m if all(abs(y - mast_m) > 0.065 * length for mast_m in masts_m)]

    if decks.flush:
        for y in select_clear_positions(-0.02, 0.21):
            _add_hatch(details, hull, y, 0.07 * length)
        for y in select_clear_positions(-0.2):
            _add_capstan(details, hull.get_deck_point(0, y), 0.08 * hull.beam_m)
        _add_skylight(details, hull, -0.29 * length)
        if len(masts_m) > 1:
            _add_boat(details, hull.get_deck_point(0, 0.09 * length, 1.2), 0.2 * length, WHITE)
        return

    for y in select_clear_positions(-0.135, 0.04, 0.19, 0.31):
        _add_hatch(details, hull, y, 0.06 * length)
    _add_capstan(details, hull.get_deck_point(0, -0.2 * length), 0.9)
    _add_wheel(details, hull.get_deck_point(0, WHEEL_POSITION * length, 0.95))
    _add_skylight(details, hull, -0.425 * length)
    _add_waist_fittings(parts, hull)
    _add_lanterns(details, hull)
    _add_quarter_boats(parts, hull)
    for y in (decks.quarterdeck_break_m, decks.forecastle_break_m):
        _add_breast_rail(details, hull, y, decks.quarterdeck_m, 0.68)
    if decks.has_poop:
        _add_breast_rail(details, hull, decks.poop_break_m, decks.poop_m, 0.95)
    details.add_lathe(
        hull.get_deck_point(0, 0.345 * length), [(0.3, 0), (0.25, 1.5), (0.36, 1.7), (0, 1.71)], BLACK
    )


def _add_hatch(details: SolidBuilder, hull: HullSurface, y: float, length_m: float) -> None:
    centre, size = hull.get_deck_point(0, y, 0.1), np.array([0.17 * hull.beam_m, length_m, 0.4])
    details.add_box(centre, size, BLACK)
    across, along = np.meshgrid([0.0, 1.0], [0.0, 1.0])
    top = centre + stack_xyz(across - 0.5, along - 0.5, 1.2) * (size - 0.2)
    details.add_surface(top, UP, uv=texture_layout.GRATING.get_uv(along, across))


def _add_skylight(details: SolidBuilder, hull: HullSurface, y: float) -> None:
    size = 0.11 * hull.beam_m
    centre = hull.get_deck_point(0, y, 0.15)
    details.add_box(centre, (size, 1.3 * size, 0.7), OAK)
    panes = centre + stack_xyz(0.22 * size, np.array([-0.4, 0, 0.4]) * size, 0.35)
    details.add_box(panes, (0.32 * size, 0.3 * size, 0.08), GLASS, mirrored=True)


def _add_capstan(details: SolidBuilder, foot: Floats, size: float) -> None:
    profile = np.array([(0.8, 0), (0.5, 0.5), (0.55, 1.0), (0.8, 1.05), (0.8, 1.3), (0, 1.4)]) * size
    details.add_lathe(foot, profile.tolist(), [RED] * 3 + [OAK, GILT, OAK])


def _add_wheel(details: SolidBuilder, hub: Floats) -> None:
    angles = np.linspace(0, 2 * np.pi, 9)
    spokes = stack_xyz(np.cos(angles), 0, np.sin(angles))
    hubs = hub + np.array([-0.4, 0.4])[:, None, None] * FORWARD
    details.add_tube(hubs + 0.68 * spokes, 0.06, SPAR, side_count=3)
    details.add_rod(hubs - 0.9 * spokes[:4], hubs + 0.9 * spokes[:4], 0.04, SPAR)
    details.add_box(hub - 0.4 * UP, (0.35, 0.7, 1.2), OAK)
    details.add_box(hub + 1.3 * FORWARD - 0.45 * UP, (1.1, 0.45, 1.0), OAK)


def _add_bitts(details: SolidBuilder, hull: HullSurface, mast_m: float) -> None:
    """Add the rails around the foot of the mast at `mast_m`, where running rigging is belayed."""
    offset = 0.085 * hull.beam_m
    rails = hull.get_deck_point(0, mast_m) + np.array([-1, 1])[:, None] * offset * FORWARD
    details.add_box(rails + stack_xyz(0.75 * offset, 0, 0.4), (0.22, 0.22, 1.1), RED, mirrored=True)
    details.add_box(rails + 0.65 * UP, (2.1 * offset, 0.28, 0.14), OAK)


def _add_breast_rail(
    details: SolidBuilder, hull: HullSurface, y: float, height: float, fraction: float
) -> None:
    """Add the beam at a deck break at `y`, and a rail across `fraction` of the deck's breadth."""
    side = get_inner_point(hull, hull.find_section(y, height), height)
    details.add_box(side * (0, 1, 1) - 0.12 * UP, (2 * side[0], 0.3, 0.32), RED)
    feet = lerp(side, side * MIRROR, 0.5 + fraction * np.linspace(-0.5, 0.5, 9))
    details.add_rod(feet, feet + 0.85 * UP, 0.07, OCHRE)
    details.add_box(feet[4] + 0.88 * UP, (2 * fraction * side[0] + 0.2, 0.26, 0.1), BLACK)


def _add_waist_fittings(parts: ModelBuilder, hull: HullSurface) -> None:
    """Add the skid beams across the waist, and the boats and spare spars on them."""
    decks, length = hull.decks, hull.length_m
    beams_m = np.linspace(decks.quarterdeck_break_m, decks.forecastle_break_m, 6)
    ends = hull.find_point(beams_m, decks.quarterdeck_m)
    parts.details.add_box(ends[1:-1] * (0, 1, 1) - 0.14 * UP, stack_xyz(1.4 * ends[1:-1, 0], 0.32, 0.26), OAK)
    centre, boat_m = ends.mean(axis=0) * (0, 1, 1), 0.195 * length
    offset = 0.155 * hull.beam_m * STARBOARD
    _add_boat(parts.details, centre + 0.11 * boat_m * UP - 0.55 * offset, boat_m, WHITE)
    _add_boat(parts.details, centre + 0.09 * boat_m * UP + 0.7 * offset, 0.82 * boat_m, OCHRE)
    spare = centre + 1.5 * offset + 0.18 * UP
    parts.details.add_rod(
        spare - 0.125 * length * FORWARD, spare + 0.125 * length * FORWARD, 0.18, SPAR, mirrored=True
    )


def _add_boat(
    details: SolidBuilder,
    centre: Floats,
    length_m: float,
    colour: texture_layout.Colour,
    *,
    mirrored: bool = False,
) -> None:
    """Add an open boat of `length_m`, with the centre of its gunwale at `centre`."""
    along = np.array([-1, -0.97, -0.5, 0.1, 0.6, 0.88, 1])[:, None]
    breadth = 0.135 * length_m * np.array([0, 0.62, 0.93, 1, 0.8, 0.4, 0])[:, None]
    depth = 0.11 * length_m * np.array([0.5, 0.75, 1, 1, 1, 0.85, 0.1])[:, None]
    angles = np.linspace(0, np.pi, 5)
    shell = stack_xyz(
        breadth * np.cos(angles), along * length_m / 2, 0.025 * length_m * along**2 - depth * np.sin(angles)
    )
    details.add_surface(centre + shell, -UP, colour, mirrored=mirrored)
    floor_shade = 1 - 0.35 * np.sin(angles)[:, None]
    details.add_surface(centre + shell * (0.95, 0.98, 0.8), UP, floor_shade * SPAR, mirrored=mirrored)
    details.add_tube(
        centre + shell[:, [0, -1]].swapaxes(0, 1), 0.012 * length_m, WHITE, side_count=3, mirrored=mirrored
    )
    thwarts = np.array([-0.72, -0.35, -0.05, 0.25, 0.55])
    widths = 1.85 * np.interp(thwarts, along[:, 0], breadth[:, 0])
    details.add_box(
        centre + stack_xyz(0, thwarts * length_m / 2, -0.08),
        stack_xyz(widths, 0.26, 0.05),
        DECK,
        mirrored=mirrored,
    )


def _add_quarter_boats(parts: ModelBuilder, hull: HullSurface) -> None:
    length_m, y = 0.135 * hull.length_m, -0.375 * hull.length_m
    heels = hull.find_point(y + np.array([-0.36, 0.36]) * length_m, float(hull.decks.get_rail_m(y)) - 1.0)
    heads = heels + stack_xyz(1.0 + 0.135 * length_m, 0, 2.3)
    parts.details.add_rod(heels, heads, 0.11, BLACK, mirrored=True)
    parts.light_rigging.add_rope(heads, heads - 1.2 * UP, 0.06, running=True, mirrored=True)
    _add_boat(parts.details, heads.mean(axis=0) - 1.1 * UP, length_m, WHITE, mirrored=True)


def _add_hammocks(solids: SolidBuilder, hull: HullSurface) -> None:
    """Add the hammock nettings along the rail."""
    decks, length = hull.decks, hull.length_m
    _, after_step, quarterdeck, waist_aft, waist_fore, forecastle = decks.steps_m
    spans = [
        (after_step if decks.has_poop else -0.44 * length, quarterdeck, 0.45),
        (waist_aft, waist_fore, 0.9),
    ]
    if decks.flush:
        spans = [(-0.36 * length, 0.26 * length, 0.2 * decks.bulwark_m)]
    else:
        spans.append((forecastle, 0.36 * length, 0.45))
    out, up = np.array([0.05, 0.08, -0.15, -0.4, -0.37])[:, None], np.array([0, 0.8, 1, 0.8, 0])[:, None]
    for aft, fore, depth_m in spans:
        y = np.array([aft, aft + 0.1, (2 * aft + fore) / 3, (aft + 2 * fore) / 3, fore - 0.1, fore])
        rail = hull.find_point(y, float(decks.get_rail_m((aft + fore) / 2)))
        points = rail + stack_xyz(out * hull.beam_m / 12, 0, up * depth_m * np.array([0, 1, 1, 1, 1, 0]))
        shade = (0.55 + 0.45 * up)[..., None]
        solids.add_surface(
            points, UP, shade, uv=texture_layout.HAMMOCKS.get_uv(0.5 + y / length, up), mirrored=True
        )


def _add_anchors(parts: ModelBuilder, hull: HullSurface) -> None:
    """Add a bower anchor on each bow, hanging from its cathead with its flukes raised to the rail."""
    size, height = hull.beam_m / 12, float(hull.decks.get_rail_m(hull.length_m))
    heel = hull.get_point(0.9, height - 0.5 * size)
    cathead = heel + size * stack_xyz(1.3, 1.0, 0.5)
    parts.details.add_tube(
        [heel, cathead, cathead + 0.01], np.array([0.26, 0.26, 0]) * size, BLACK, side_count=4, mirrored=True
    )
    ring = cathead - 0.9 * size * UP
    crown = hull.find_point(ring[1] - 4.6 * size, height - 1.1 * size) + 0.8 * size * STARBOARD
    parts.details.add_rod(ring, crown, 0.11 * size, BLACK, mirrored=True)
    stock = lerp(ring, crown, 0.08) + size * np.array([-1.7, 0, 1.7])[:, None] * UP
    parts.details.add_tube(stock, size * np.array([0.12, 0.2, 0.12]), TAR, side_count=4, mirrored=True)
    arm = size * stack_xyz(0.5, 0, -1.2)
    arms = sample_bezier(
        crown + arm + size * FORWARD, crown - size * FORWARD, crown - arm + size * FORWARD, 5
    )
    parts.details.add_tube(
        arms, size * np.array([0.02, 0.22, 0.12, 0.22, 0.02]), BLACK, side_count=4, mirrored=True
    )


def _add_lanterns(details: SolidBuilder, hull: HullSurface) -> None:
    across = np.array([-0.8, 0, 0.8] if hull.decks.has_poop else [0.0])
    rail = hull.get_stern_point(across, hull.taffrail_m)
    feet = rail + stack_xyz(0, -0.5, 0.1)
    size = hull.beam_m / 15
    profile = size * np.array(
        [(0.05, -0.2), (0.27, 0.1), (0.28, 0.2), (0.4, 0.9), (0.45, 0.95), (0.14, 1.25), (0, 1.6)]
    )
    glow = (0.95, 0.88, 0.62)
    details.add_lathe(feet, profile.tolist(), [GILT, BLACK, glow, glow, BLACK, GILT, GILT])
    details.add_rod(rail - 0.6 * UP, feet, 0.05, BLACK)
