"""Builds the hull: planking, bulwarks, decks, stern, head and rudder."""

import numpy as np

from navalsim_view.interpolation.numeric import Floats, smoothstep
from navalsim_view.render.ship.builders.model_builder import ModelBuilder
from navalsim_view.render.ship.geometry.hull_surface import HullSurface
from navalsim_view.render.ship.geometry.joints import Joint, JointGroup
from navalsim_view.render.ship.geometry.mesh import FORWARD, STARBOARD, UP, lerp, sample_bezier, stack_xyz
from navalsim_view.render.ship.livery import texture_layout
from navalsim_view.render.ship.livery.texture_layout import BLACK, GILT, OAK, OCHRE, RED, SHADE, TAR, WHITE

TILLER_LENGTH = 0.13
"""As a fraction of the hull's length."""


def build_hull(parts: ModelBuilder, hull: HullSurface, *, with_head: bool) -> None:
    sections = _choose_sections(hull)
    _add_sides(parts, hull, sections)
    _add_wales(parts, hull, sections)
    _add_port_linings(parts, hull)
    _add_decks(parts, hull)
    _add_stern(parts, hull)
    _add_rudder(parts, hull)
    if not hull.decks.flush:
        _add_quarter_galleries(parts, hull)
    figurehead = _add_cutwater(parts, hull, reach_m=(0.085 if with_head else 0.008) * hull.length_m)
    if with_head:
        _add_head(parts, hull, figurehead)


def get_inner_point(hull: HullSurface, section: Floats, height: Floats | float) -> Floats:
    """Return points on the inner face of the starboard side at `section` and `height`."""
    points = hull.get_point(section, height)
    thickness_m = 0.1 + 0.016 * hull.beam_m
    points[..., 0] = np.maximum(points[..., 0] - thickness_m, 0)
    points[..., 1] -= thickness_m * smoothstep(section, 0.7, 1.0)
    return points


def _choose_sections(hull: HullSurface) -> Floats:
    """Return the mesh's sections, which are denser at the bow and at each step in the rail."""
    base = np.concatenate([np.linspace(-1, 0.6, 10)[:-1], 0.6 + 0.4 * np.sin(np.linspace(0, np.pi / 2, 9))])
    steps = np.array(hull.decks.steps_m)
    return np.unique(np.concatenate([base, hull.find_section(steps, hull.decks.get_rail_m(steps))]))


def _get_rail_heights_m(hull: HullSurface, sections: Floats) -> Floats:
    height = hull.decks.get_rail_m(sections * hull.length_m / 2)
    return hull.decks.get_rail_m(hull.get_point(sections, height)[..., 1])


def _choose_row_heights_m(hull: HullSurface, rail_m: Floats) -> Floats:
    """Return the heights of the mesh's rows. The sides and stern share them, to avoid cracks."""
    low = [-hull.draught_m, -0.4 * hull.draught_m, *(hull.tuck_m * np.array([-0.25, 0.35, 1]))]
    low += [(hull.tuck_m + hull.knuckle_m) / 2, hull.knuckle_m + 0.1]
    topsides = low[-1] + np.linspace(0, 1, 4)[1:, None] * (rail_m - low[-1])
    return np.vstack([np.array(low)[:, None] + 0 * rail_m, topsides])


def _add_sides(parts: ModelBuilder, hull: HullSurface, sections: Floats) -> None:
    rail = _get_rail_heights_m(hull, sections)
    heights = _choose_row_heights_m(hull, rail)
    outside = hull.get_point(sections, heights)
    parts.solids.add_surface(
        outside,
        STARBOARD,
        uv=texture_layout.get_side_uv(hull, texture_layout.OUTSIDE, sections, heights),
        mirrored=True,
    )

    floor = hull.decks.waist_m - 0.1
    heights = floor + np.linspace(0, 1, 3)[:, None] * (rail - floor)
    inside = get_inner_point(hull, sections, heights)
    parts.solids.add_surface(
        inside,
        -STARBOARD,
        uv=texture_layout.get_side_uv(hull, texture_layout.INSIDE, sections, heights),
        mirrored=True,
    )
    parts.solids.add_surface(np.stack([outside[-1], inside[-1]]), UP, BLACK, mirrored=True)


def _add_wales(parts: ModelBuilder, hull: HullSurface, sections: Floats) -> None:
    """Add a thick black strake below each tier of ports, and a bright moulding at the rail."""
    for muzzle_m in hull.decks.batteries_m:
        top = muzzle_m - texture_layout.get_strake_height_m(hull) / 2
        heights = top - np.array([0, 0.06, 0.4, 0.46])[:, None] * texture_layout.get_strake_height_m(hull)
        planking = hull.get_point(sections, heights)
        offset = hull.get_normal(sections, heights) * np.array([0, 0.1, 0.1, 0])[:, None, None]
        uv = texture_layout.get_side_uv(hull, texture_layout.OUTSIDE, sections, heights[2])
        parts.details.add_surface(
            planking + offset, STARBOARD, uv=uv, origin=planking - offset, mirrored=True
        )
    parts.details.add_tube(
        hull.get_point(sections, _get_rail_heights_m(hull, sections) - 0.06),
        0.06,
        OCHRE,
        side_count=3,
        mirrored=True,
    )


def _add_port_linings(parts: ModelBuilder, hull: HullSurface) -> None:
    """Add the inner faces of the exposed gun ports, which show the bulwark's thickness."""
    ports = [port for port in hull.decks.ports if port.exposed]
    for outward in (-1, 1):
        sizes = [
            (port.gun.along_m, port.gun.height_m, port.width_m, port.height_m)
            for port in ports
            if port.outward == outward
        ]
        if not sizes:
            continue
        y, z, width, height = np.transpose(sizes)[..., None, None]
        along = np.array([[-1, 1], [1, 1], [1, -1], [-1, -1]])
        up = np.array([[-1, -1], [-1, 1], [1, 1], [1, -1]])
        heights = z + up * height / 2
        sections = hull.find_section(y + along * width / 2, heights)
        faces = np.stack(
            [hull.get_point(sections, heights), get_inner_point(hull, sections, heights)], axis=-2
        )
        faces[..., 0] *= outward
        facing = faces.mean(axis=(1, 2, 3), keepdims=True) - faces
        parts.details.add_surface(faces, facing, RED)


def _add_decks(parts: ModelBuilder, hull: HullSurface) -> None:
    decks, end = hull.decks, hull.length_m
    if decks.flush:
        _add_deck(parts, hull, decks.waist_m, -end, end)
        return
    aft, fore = decks.quarterdeck_break_m, decks.forecastle_break_m
    _add_deck(parts, hull, decks.waist_m, aft - 3, fore + 3, covered=(aft, fore))
    _add_deck(parts, hull, decks.quarterdeck_m, fore, end)
    _add_bulkhead(parts, hull, aft - 3, decks.waist_m, decks.quarterdeck_m, FORWARD)
    _add_bulkhead(parts, hull, fore + 3, decks.waist_m, decks.quarterdeck_m, -FORWARD)
    if decks.has_poop:
        cabin = decks.poop_break_m - 1.5
        _add_deck(parts, hull, decks.quarterdeck_m, cabin, aft, covered=(decks.poop_break_m + 1, end))
        _add_deck(parts, hull, decks.poop_m, -end, decks.poop_break_m)
        _add_bulkhead(parts, hull, cabin, decks.quarterdeck_m, decks.poop_m, FORWARD)
    else:
        _add_deck(parts, hull, decks.quarterdeck_m, -end, aft)

    sections = hull.find_section(np.linspace(aft, fore, 5), decks.quarterdeck_m)
    side = get_inner_point(hull, sections, decks.quarterdeck_m)
    gangway = np.stack([side, side * (0.7, 1, 1)])
    parts.solids.add_surface(gangway, UP, uv=texture_layout.get_deck_uv(hull, gangway), mirrored=True)
    parts.details.add_tube(gangway[1] - 0.08 * UP, 0.14, BLACK, side_count=4, mirrored=True)


def _add_deck(
    parts: ModelBuilder,
    hull: HullSurface,
    height: float,
    aft: float,
    fore: float,
    covered: tuple[float, float] | None = None,
) -> None:
    """Add a deck from `aft` to `fore`, shaded darker at the bulwarks and outside the y range `covered`."""
    first, last = hull.find_section([aft, fore], height)
    sections = _choose_sections(hull)
    sections = np.concatenate([[first], sections[(sections > first) & (sections < last)], [last]])
    across = np.array([-1, -0.8, -0.4, 0.4, 0.8, 1])
    points = get_inner_point(hull, sections, height)[:, None] * stack_xyz(across, 1, 1) + stack_xyz(
        0.05 * across, 0, 0
    )
    if first == -1:
        points[0, :, 1] = hull.get_stern_point(0.9 * across, height)[:, 1] + 0.1
    light = np.where(np.abs(across) == 1, 0.68, 1.0) * np.ones((len(sections), 1))
    if covered:
        y = points[..., 1]
        light *= 0.25 + 0.6 * smoothstep(y, covered[0] - 2.5, covered[0] + 2) * smoothstep(
            -y, -covered[1] - 2.5, 2 - covered[1]
        )
    parts.solids.add_surface(points, UP, light[..., None], uv=texture_layout.get_deck_uv(hull, points))


def _add_bulkhead(
    parts: ModelBuilder, hull: HullSurface, y: float, floor: float, ceiling: float, facing: Floats
) -> None:
    side = hull.find_point(y, np.array([floor - 0.1, ceiling - 0.02])) - 0.1 * STARBOARD
    parts.solids.add_surface(np.stack([side, side * (-1, 1, 1)]), facing, SHADE)


def _add_stern(parts: ModelBuilder, hull: HullSurface) -> None:
    across = np.linspace(-1, 1, 9)
    heights = _choose_row_heights_m(hull, np.array([hull.taffrail_m]))
    for rows in (heights[:7], heights[6:]):  # the knuckle is a crease
        parts.solids.add_surface(
            hull.get_stern_point(across, rows), -FORWARD, uv=texture_layout.get_stern_uv(hull, across, rows)
        )
    top = hull.get_stern_point(across, hull.taffrail_m)
    inside = (
        hull.get_stern_point(across, np.array([[hull.decks.poop_m - 0.5], [hull.taffrail_m]])) + 0.3 * FORWARD
    )
    parts.solids.add_surface(inside, FORWARD, RED)
    parts.solids.add_surface(np.stack([top, inside[-1]]), UP, BLACK)

    size = 0.03 + 0.006 * hull.beam_m
    ledges = [
        hull.taffrail_m - size,
        *(edge for row in texture_layout.get_window_rows(hull) for edge in (row[0] - 0.1, row[1] + 0.14)),
    ]
    parts.details.add_tube(hull.get_stern_point(across, np.array(ledges)[:, None]), size, GILT, side_count=4)
    parts.details.add_tube(hull.get_stern_point(1.0, heights[4:, 0]), size, GILT, side_count=4, mirrored=True)
    for sill, _ in texture_layout.get_window_rows(hull)[1:]:
        _add_stern_walk(parts, hull, sill - 0.75)


def _add_stern_walk(parts: ModelBuilder, hull: HullSurface, height: float) -> None:
    """Add a balcony with balusters across the stern at `height`."""
    across = np.linspace(-0.97, 0.97, 25)
    wall = hull.get_stern_point(across, height)
    edge = wall - FORWARD * (0.3 + 0.75 * (1 - across**4))[:, None]
    parts.details.add_surface(np.stack([wall, edge])[:, ::3], UP, OAK, origin=wall[::3])
    parts.details.add_tube(np.stack([edge, edge + 0.8 * UP])[:, ::3], 0.09, GILT, side_count=4)
    parts.details.add_rod(edge, edge + 0.8 * UP, 0.06, WHITE)


def _add_quarter_galleries(parts: ModelBuilder, hull: HullSurface) -> None:
    """Add a windowed bay on each quarter, tapered above and below."""
    rows = texture_layout.get_window_rows(hull)
    low, high = rows[0][0] - 0.55, rows[-1][1] + 0.25
    heights = np.array([low - 1.2, low - 0.45, low, (low + high) / 2, high, high + 0.3, high + 0.7])[:, None]
    bulge = np.array([0, 0.6, 1, 1, 1, 0.6, 0])[:, None]
    along, out = np.array([0, 0, 0.35, 0.7, 1]), np.array([0, 0.95, 1, 0.75, 0])
    side = hull.get_point(-1 + 0.15 * along * (0.4 + 0.6 * bulge), heights)
    points = side + STARBOARD * (0.075 * hull.beam_m * out * bulge)[..., None]
    pane = 2 * texture_layout.WINDOW_FRACTION / texture_layout.count_windows(hull)
    across = -texture_layout.WINDOW_FRACTION + pane * np.arange(5)
    uv = texture_layout.get_stern_uv(hull, across, np.clip(heights, low, high))
    parts.solids.add_surface(points[:, :2], -FORWARD, uv=uv[:, :2], mirrored=True)
    parts.solids.add_surface(points[:, 1:], STARBOARD, uv=uv[:, 1:], mirrored=True)
    parts.details.add_tube(points[[2, 4]], 0.09, GILT, side_count=4, mirrored=True)
    parts.details.add_tube(points[:, 1], 0.08, GILT, side_count=4, mirrored=True)


def _add_rudder(parts: ModelBuilder, hull: HullSurface) -> None:
    post = float(hull.get_point(-1.0, 0.0)[1])
    joint = Joint(JointGroup.RUDDER, post)
    heights = np.array([-hull.draught_m, 0.3, hull.tuck_m + 0.3, hull.knuckle_m])
    chord = 0.036 * hull.length_m * np.array([1.1, 0.95, 0.6, 0.3])
    half = 0.1 + 0.008 * hull.beam_m
    fore, aft = stack_xyz(half, post + 0.3, heights), stack_xyz(0.7 * half, post - chord, heights)
    parts.solids.add_surface(np.stack([fore, aft]), STARBOARD, BLACK, joint=joint, mirrored=True)
    parts.solids.add_surface(np.stack([aft, aft * (-1, 1, 1)]), -FORWARD, TAR, joint=joint)
    if hull.decks.flush:
        head = hull.get_deck_point(0, post)
        tiller = [
            head,
            head + 0.55 * UP + 0.2 * FORWARD,
            head + 0.9 * UP + TILLER_LENGTH * hull.length_m * FORWARD,
        ]
        parts.details.add_tube(tiller, [0.16, 0.12, 0.05], OAK, joint=joint)


def _add_cutwater(parts: ModelBuilder, hull: HullSurface, reach_m: float) -> Floats:
    """Add the stem and the knee of the head, which projects by `reach_m`. Return its tip."""
    top = hull.decks.waist_m + (0.6 if hull.decks.flush else 0.2)
    heights = np.concatenate([[-hull.draught_m, -0.4 * hull.draught_m], np.linspace(0, top, 6)])
    stem = hull.get_point(1.0, heights)
    edge = stem + FORWARD * (0.35 + reach_m * smoothstep(heights, -0.2 * top, 1.15 * top) ** 1.3)[:, None]
    edge[-1, 2] += 0.15 * reach_m
    half = (0.08 + 0.01 * hull.beam_m) * STARBOARD
    rim = np.vstack([edge, stem[-1:]])
    parts.solids.add_surface(np.stack([stem - 0.4 * FORWARD, edge]) + half, STARBOARD, BLACK, mirrored=True)
    parts.solids.add_surface(np.stack([rim + half, rim - half]), FORWARD + UP, BLACK)
    return np.asarray(edge[-1])


def _add_head(parts: ModelBuilder, hull: HullSurface, tip: Floats) -> None:
    """Add the head rails from the bow to `tip`, their supports, and the figurehead."""
    size = hull.beam_m / 12
    top = float(hull.decks.get_rail_m(hull.length_m)) - 0.5 * size
    rails = []
    for fraction in (0.0, 0.3, 0.62, 1.0):
        bow = hull.get_point(0.88 + 0.08 * fraction, top + fraction * (0.45 * hull.decks.waist_m - top))
        end = tip + size * stack_xyz(0.2, -0.5, 1.0 - 1.7 * fraction)
        control = lerp(bow, end, 0.55) * (1, 1, 0) + UP * (min(bow[2], end[2]) - size * (1.3 - fraction))
        rails.append(sample_bezier(bow, control, end, 7))
    parts.details.add_tube(rails, 0.12 * size, OCHRE, side_count=4, mirrored=True)
    parts.details.add_tube(np.stack(rails, axis=1)[2:6], 0.09 * size, BLACK, side_count=4, mirrored=True)
    grating = rails[1][1:]
    parts.details.add_surface(np.stack([grating, grating * (-1, 1, 1)]), UP, OAK)
    figure = tip + size * stack_xyz(
        0, [-0.5, -0.1, 0.2, 0.4, 0.45, 0.55, 0.6], [-1, -0.3, 0.35, 0.9, 1.1, 1.3, 1.55]
    )
    parts.details.add_tube(figure, size * np.array([0.15, 0.4, 0.3, 0.42, 0.14, 0.24, 0.05]), WHITE)
