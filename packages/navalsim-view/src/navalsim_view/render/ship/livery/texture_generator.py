"""Generates a class's hull texture: strakes, ports, stern windows, deck planks and gratings."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageChops, ImageDraw

from navalsim_core import SIDES
from navalsim_view.render.ship.geometry.hull_surface import HullSurface
from navalsim_view.render.ship.livery import texture_layout
from navalsim_view.render.ship.livery.texture_layout import (
    BLACK,
    CANVAS,
    DECK,
    GILT,
    GLASS,
    OAK,
    RED,
    SHADE,
    WHITE,
)

PLANK_M = 0.28


def generate_liveries(hull: HullSurface) -> list[Image.Image]:
    """Return one RGBA texture per side. Exposed gun ports are transparent."""
    shared = Image.new("RGBA", (texture_layout.SIZE, texture_layout.SIZE), "white")
    _draw_inside(_Brush(shared, texture_layout.INSIDE), hull)
    _draw_planks(_Brush(shared, texture_layout.PLANKS), hull)
    _draw_hammocks(_Brush(shared, texture_layout.HAMMOCKS), hull)
    _draw_grating(_Brush(shared, texture_layout.GRATING))
    weathering = _generate_weathering()
    liveries = []
    for side in SIDES:
        image = shared.copy()
        _draw_outside(_Brush(image, texture_layout.OUTSIDE), hull, texture_layout.STRAKES[side])
        image.paste(ImageChops.multiply(image.crop((0, 0, *weathering.size)), weathering))
        _draw_stern(_Brush(image, texture_layout.STERN), hull, texture_layout.STRAKES[side])
        liveries.append(image)
    return liveries


class _Brush:
    """Draws in one atlas region. Coordinates are fractions of its size, from the lower left."""

    def __init__(self, image: Image.Image, region: texture_layout.TextureRegion) -> None:
        self._draw, self._region = ImageDraw.Draw(image), region

    def clear(self, colour: ArrayLike) -> None:
        region = self._region
        corners = (region.left, region.top, region.left + region.width - 1, region.top + region.height - 1)
        self._draw.rectangle(corners, _to_rgba(colour))

    def fill(
        self,
        left: ArrayLike,
        right: ArrayLike,
        low: ArrayLike,
        high: ArrayLike,
        colour: ArrayLike,
        alpha: int = 255,
    ) -> None:
        """Fill one rectangle or an array of them, each at least one pixel wide and high."""
        start, end = np.broadcast_arrays(self._to_pixels(left, high), self._to_pixels(right, low))
        boxes = np.concatenate([start, np.maximum(end - 1, start)], axis=-1).reshape(-1, 4)
        colours = (
            np.broadcast_to(np.clip(colour, 0, 1) * 255, (*start.shape[:-1], 3)).reshape(-1, 3).astype(int)
        )
        for box, rgb in zip(boxes.tolist(), colours.tolist(), strict=True):
            self._draw.rectangle(box, (*rgb, alpha))

    def stroke(self, right: ArrayLike, up: ArrayLike, colour: ArrayLike, width: int) -> None:
        self._draw.line(self._to_pixels(right, up).ravel().tolist(), _to_rgba(colour), width, joint="curve")

    def _to_pixels(self, right: ArrayLike, up: ArrayLike) -> NDArray[np.int64]:
        return np.rint(self._region.get_uv(right, up) * texture_layout.SIZE).astype(np.int64)


def _to_rgba(colour: ArrayLike) -> tuple[int, ...]:
    return (*(np.clip(colour, 0, 1) * 255).astype(int).tolist(), 255)


def _draw_strakes(
    brush: _Brush, hull: HullSurface, low_m: float, high_m: float, colour: texture_layout.Colour
) -> None:
    """Draw planks from `low_m` to `high_m`, each in a slightly different shade of `colour`."""
    seams = np.linspace(low_m, high_m, max(2, round((high_m - low_m) / PLANK_M) + 1)) / hull.taffrail_m
    shade = np.random.default_rng(0).uniform(0.93, 1.05, (len(seams) - 1, 1))
    brush.fill(0, 1, seams[:-1], seams[1:], shade * colour)
    brush.fill(0, 1, seams[:-1], seams[:-1], 0.84 * shade * colour)


def _draw_outside(brush: _Brush, hull: HullSurface, strake: texture_layout.Colour) -> None:
    decks, half = hull.decks, texture_layout.get_strake_height_m(hull) / 2
    brush.clear(BLACK)
    _draw_strakes(brush, hull, 0, hull.taffrail_m, BLACK)
    for muzzle_m in decks.batteries_m:
        _draw_strakes(brush, hull, muzzle_m - half, muzzle_m + half, strake)
    if not decks.flush:
        for moulding_m in {decks.quarterdeck_m + 0.1, decks.poop_m + 0.1}:
            brush.fill(0, 1, moulding_m / hull.taffrail_m, (moulding_m + 0.09) / hull.taffrail_m, strake)
    _draw_ports(brush, hull)


def _draw_inside(brush: _Brush, hull: HullSurface) -> None:
    brush.clear(RED)
    _draw_strakes(brush, hull, hull.decks.waist_m, hull.taffrail_m, RED)
    _draw_ports(brush, hull)


def _draw_ports(brush: _Brush, hull: HullSurface) -> None:
    """Draw the starboard gun ports. Guns are symmetric, so both sides share the texture."""
    ports = [port for port in hull.decks.ports if port.outward > 0]
    sizes = [(port.gun.along_m, port.gun.height_m, port.width_m, port.height_m) for port in ports]
    y, z, width, height = np.reshape(sizes, (-1, 4)).T
    exposed = np.array([port.exposed for port in ports], bool)
    for rim_m, colour, alpha, mask in (
        (0.0, RED, 255, ~exposed),
        (0.07, SHADE, 255, ~exposed),
        (0.0, SHADE, 0, exposed),
    ):
        aft, fore = texture_layout.compute_arc_fraction(
            hull, hull.find_section(y + [[-1], [1]] * (width / 2 - rim_m), z)
        )
        low, high = (z + [[-1], [1]] * (height / 2 - rim_m)) / hull.taffrail_m
        brush.fill(aft[mask], fore[mask], low[mask], high[mask], colour, alpha)


def _generate_weathering() -> Image.Image:
    """Return a multiplicative layer of vertical stains from scuppers and ironwork."""
    rng, size = np.random.default_rng(1), (texture_layout.OUTSIDE.width, texture_layout.OUTSIDE.height)
    streaks = 255 - 40 * rng.random((7, 260)) ** 3 - 14 * rng.random((7, 26)).repeat(10, axis=1)
    return Image.fromarray(streaks.astype(np.uint8)).resize(size, Image.Resampling.BILINEAR).convert("RGBA")


def _draw_stern(brush: _Brush, hull: HullSurface, strake: texture_layout.Colour) -> None:
    top, count = hull.taffrail_m, texture_layout.count_windows(hull)
    brush.clear(BLACK)
    _draw_strakes(brush, hull, 0, top, BLACK)
    posts = 0.5 + texture_layout.WINDOW_FRACTION * np.linspace(-0.5, 0.5, count + 1)
    bay = posts[1] - posts[0]
    rows = np.array(texture_layout.get_window_rows(hull)) / top
    for sill, head in rows:
        depth = head - sill
        balusters = np.linspace(posts[0], posts[-1], 4 * count + 1)
        brush.fill(balusters - 0.004, balusters + 0.004, sill - 0.6 * depth, sill - 0.2 * depth, strake)
        brush.fill(0, 1, sill - 0.72 * depth, sill - 0.64 * depth, strake)
        brush.fill(posts - 0.07 * bay, posts + 0.07 * bay, sill - 0.1 * depth, head + 0.1 * depth, strake)
        left, right = posts[:-1] + 0.16 * bay, posts[1:] - 0.16 * bay
        brush.fill(left, right, sill, head, WHITE)
        across, up = np.arange(3)[:, None, None], np.arange(3)[:, None]
        pane, tier = (right - left - 0.003) / 3, (depth - 0.004) / 3
        x, z = left + 0.003 + across * pane + 0 * up, sill + 0.004 + up * tier
        glare = np.random.default_rng(2).uniform(0.8, 1.25, (*x.shape, 1)) + 0.25 * up[..., None]
        brush.fill(x, x + pane - 0.003, z, z + tier - 0.004, glare * GLASS)
    if not hull.decks.flush:
        _draw_counter(brush, hull, strake)
    _draw_carving(brush, rows[-1, 1] + 0.25 / top, 1 - 0.2 / top)


def _draw_counter(brush: _Brush, hull: HullSurface, strake: texture_layout.Colour) -> None:
    """Draw a moulding along the tuck, and the chase ports on each side of the rudder."""
    low, high = hull.tuck_m / hull.taffrail_m, hull.knuckle_m / hull.taffrail_m
    brush.fill(0, 1, low, low + 0.012, strake)
    ports, middle, half = np.array([0.17, 0.35, 0.65, 0.83]), (low + high) / 2, 0.16 * (high - low)
    brush.fill(ports - 0.04, ports + 0.04, middle - half - 0.008, middle + half + 0.008, RED)
    brush.fill(ports - 0.033, ports + 0.033, middle - half, middle + half, BLACK)


def _draw_carving(brush: _Brush, low: float, high: float) -> None:
    """Draw the gilt arch and scrolls above the stern windows, between `low` and `high`."""
    across = np.linspace(-1, 1, 41)
    brush.stroke(0.5 + 0.485 * across, low + (high - low) * 0.92 * (1 - np.abs(across) ** 3) ** 0.6, GILT, 3)
    angles = np.linspace(0, 3.4 * np.pi, 28)
    radius, height = 1 - angles / 12.5, min(high - low, 0.2)
    for i, offset in enumerate((0.035, 0.115, 0.19, 0.26, 0.325)):
        size, direction = 1 - 0.13 * i, (-1) ** i
        up = low + height * (0.08 + 0.3 * size * (1 + direction * radius * np.sin(angles)))
        for sign in (-1, 1):
            brush.stroke(0.5 + sign * (offset - 0.036 * size * radius * np.cos(angles)), up, GILT, 3)


def _draw_planks(brush: _Brush, hull: HullSurface) -> None:
    rng = np.random.default_rng(3)
    seams = np.linspace(0, 1, min(round(hull.beam_m / PLANK_M), 49) + 1)[:, None]
    length = 7.0 / (1.2 * hull.length_m)
    butts = (np.arange(-1, 1 / length + 1) + (3 * np.arange(len(seams) - 1)[:, None] % 4) / 4) * length
    shade = rng.uniform(0.92, 1.06, (*butts.shape, 1)) + rng.uniform(-0.012, 0.012, (*butts.shape, 3))
    brush.clear(DECK)
    brush.fill(butts, butts + length, seams[:-1], seams[1:], shade * DECK)
    brush.fill(butts, butts, seams[:-1], seams[1:], np.multiply(0.75, DECK))
    brush.fill(0, 1, seams, seams, np.multiply(0.72, DECK))


def _draw_hammocks(brush: _Brush, hull: HullSurface) -> None:
    rolls = np.linspace(0, 1, min(round(hull.length_m / 0.42), 150))
    shade = np.random.default_rng(4).uniform(0.88, 1.06, (len(rolls) - 1, 1))
    brush.clear(CANVAS)
    brush.fill(rolls[:-1], rolls[1:], 0, 1, shade * CANVAS)
    brush.fill(rolls, rolls, 0, 1, np.multiply(0.5, CANVAS))


def _draw_grating(brush: _Brush) -> None:
    along, across = np.linspace(0.04, 0.96, 15)[:-1], np.linspace(0.06, 0.94, 9)[:-1, None]
    brush.clear(np.multiply(1.25, OAK))
    brush.fill(along + 0.012, along + 0.055, across + 0.02, across + 0.09, SHADE)
