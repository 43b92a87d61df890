"""The geometry of each kind of sail, with morph targets for full, aback and furled, and its detail texture.

Sail coordinates run from 0 to 1: `u` across from the port leech or the luff, and `v` down from the head.
The vertex shader blends the morph targets, so animation needs no per-vertex work in Python.
"""

from collections.abc import Callable

import numpy as np
from attrs import evolve, frozen
from numpy.typing import NDArray

from navalsim_view.interpolation.numeric import Floats, smoothstep
from navalsim_view.render.ship.geometry.joints import Joint
from navalsim_view.render.ship.geometry.mesh import (
    FORWARD,
    STARBOARD,
    UP,
    Vertices,
    compute_normals,
    create_vertex_dtype,
    lerp,
    stack_xyz,
)

SIZE = 256


def generate_layers() -> NDArray[np.uint8]:
    """Return one layer per sail type. The channels are shade, u slope, v slope and translucency."""
    u, v = np.meshgrid(*[(np.arange(SIZE) + 0.5) / SIZE] * 2, sparse=True)
    layers = {
        REEFED: _generate_layer(u, v, cloth_count=32, reefs=(0.11, 0.21, 0.31), corners=((0, 1), (1, 1))),
        PLAIN: _generate_layer(u, v, cloth_count=32, reefs=(), corners=((0, 1), (1, 1))),
        GAFF: _generate_layer(u, v, cloth_count=16, reefs=(0.8, 0.9), corners=((1, 1),)),
        JIB: _generate_layer(u, v, cloth_count=16, reefs=(), corners=((1, 1),)),
    }
    return (np.clip([layers[index] for index in sorted(layers)], 0, 1) * 255).astype(np.uint8)


def _generate_layer(
    u: Floats, v: Floats, cloth_count: int, reefs: tuple[float, ...], corners: tuple[tuple[int, int], ...]
) -> Floats:
    rng = np.random.default_rng(len(reefs))
    seam = (u * cloth_count % 1 < cloth_count / SIZE) * 1.0
    margin = np.minimum(np.minimum(u, 1 - u), np.minimum(v, 1 - v))
    doubled = np.maximum(0.6 * seam, margin < 0.022)
    reef_points = 0 * margin
    for reef in reefs:
        doubled = np.maximum(doubled, 0.8 * (np.abs(v - reef) < 0.008))
        reef_points += (np.abs(v - reef - 0.016) < 0.02) * np.roll(seam, SIZE // cloth_count // 2)

    height = 0.0006 * np.abs(np.sin(np.pi * u * cloth_count)) * np.sin(np.pi * v)
    height += 0.0011 * np.sin(70 * u + 3 * np.sin(23 * u)) * np.exp(-9 * v)
    for corner_u, corner_v in corners:
        distance, angle = np.hypot(u - corner_u, v - corner_v), np.arctan2(np.abs(u - corner_u), corner_v - v)
        height += (
            0.022 * distance * np.exp(-4.2 * distance) * np.sin(17 * angle + 2 * np.sin(7 * angle + corner_u))
        )
        doubled = np.maximum(doubled, 0.8 * (distance < 0.09))
    down, across = np.gradient(height, 1 / SIZE)

    cloth_shades = rng.uniform(0.96, 1.0, cloth_count)[(u * cloth_count).astype(int)]
    stains = 1 - 0.07 * smoothstep(v, 0.5, 1.0) - 0.06 * (1 - smoothstep(margin, 0.0, 0.2))
    shade = (
        cloth_shades * stains * (1 - 0.1 * doubled) * (1 - 0.3 * reef_points) * (1 - 0.35 * (margin < 0.005))
    )
    return np.stack([shade, 0.5 + across, 0.5 + down, 1 - 0.45 * doubled], axis=-1)


SAIL_VERTEX = create_vertex_dtype(position=3, stow=3, joint=4, full=4, aback=4, surface=4, extent=3)
"""`full` and `aback`: normal delta and belly depth. `surface`: u, v, flutter weight and texture layer.
`extent`: width, depth and sail index.
"""

REEFED, PLAIN, GAFF, JIB = range(4)
"""Layers of the sail texture. Sails with the first two face forward, and the others to port."""
NEAR_CELLS, FAR_CELLS = 12, 4
"""Grid cells along each axis of a sail, for the near and far LODs."""


@frozen(eq=False)
class SailShape:
    flat: Floats
    furled: Floats
    full_m: Floats
    aback_m: Floats
    joint: Joint


@frozen(eq=False)
class Sail:
    get_shape: Callable[[Floats, Floats], SailShape]
    layer: int
    width_m: float
    depth_m: float
    stage: float

    def build_grid(self, cell_count: int, sail_index: int) -> Vertices:
        u, v = np.meshgrid(*[np.linspace(0, 1, cell_count + 1)] * 2)
        facing = FORWARD
        if self.layer in (GAFF, JIB):
            u, facing = 1 - u, -STARBOARD  # so that front faces point to port
        shape = self.get_shape(u, v)
        grid = np.empty(u.shape, SAIL_VERTEX)
        grid["position"] = shape.flat
        evolve(shape.joint, stow=shape.furled - shape.flat).write(grid)
        for name, belly in (("full", shape.full_m), ("aback", -shape.aback_m)):
            grid[name][..., :3] = compute_normals(shape.flat + facing * belly[..., None]) - facing
            grid[name][..., 3] = belly
        flutter = np.sqrt(np.abs(shape.full_m) / np.abs(shape.full_m).max())
        grid["surface"] = np.stack([u, v, flutter, np.full_like(u, self.layer)], axis=-1)
        grid["extent"] = (self.width_m, self.depth_m, sail_index)
        return grid


def create_square_sail(
    head: Floats, foot: Floats, roach_m: float, layer: int, yard: Joint, clews: Joint
) -> Sail:
    """Return a sail on `yard`, with its starboard earing at `head` and its starboard clew at `foot`."""
    width, depth = head[0] + foot[0], max(head[2] - foot[2], 0.1)
    belly = 0.15 * np.sqrt(width * depth)

    def get_shape(u: Floats, v: Floats) -> SailShape:
        across = 2 * u - 1
        bunt, arch = 1 - across**2, np.sin(np.pi * v**1.15)
        flat = lerp(head, foot, v)
        flat[..., 0] *= across * (1 - 0.045 * arch)
        flat[..., 2] += roach_m * bunt * v**2
        furled = stack_xyz(head[0] * across * (1 - 0.55 * v), head[1], head[2]) + yard.stow
        full = belly * (arch * (0.42 + 0.5 * bunt) + 0.8 * bunt * v**1.4)
        mast_clearance = 0.16 + 0.84 * smoothstep(np.abs(across), 0.0, 0.5)
        pivot = (1 - v) * yard.pivot_m + v * clews.pivot_m
        return SailShape(flat, furled, full, 1.1 * full * mast_clearance, evolve(yard, pivot_m=pivot))

    return Sail(get_shape, layer, width, depth, yard.stage)


def create_gaff_sail(tack: Floats, throat: Floats, peak: Floats, clew: Floats, gaff: Joint) -> Sail:
    """Return a sail with the given four corners, which furls to the gaff and the mast."""
    width, depth = tack[1] - clew[1], (peak[2] + throat[2]) / 2 - tack[2]

    def get_shape(u: Floats, v: Floats) -> SailShape:
        flat = lerp(lerp(throat, peak, u), lerp(tack, clew, u), v)
        furled = lerp(throat, peak, np.maximum(u - v, 0)) + np.maximum(v - u, 0)[..., None] * (tack - throat)
        arch = np.sin(np.pi * v)
        full = width * (0.085 * np.sin(np.pi * u**0.8) * (0.75 * arch + 0.5 * v) + 0.06 * u * arch)
        twist = 1 + (gaff.gain - 1) * (1 - v)
        return SailShape(
            flat, furled, full, full, evolve(gaff, pivot_m=lerp(throat, tack, v)[..., 1], gain=twist)
        )

    return Sail(get_shape, GAFF, width, depth, gaff.stage)


def create_triangular_sail(tack: Floats, head: Floats, clew: Floats, sheet: Joint) -> Sail:
    """Return a jib or gaff topsail, which rotates about its luff and furls to `tack`."""
    width, depth = float(np.linalg.norm(clew - tack)), head[2] - tack[2]

    def get_shape(u: Floats, v: Floats) -> SailShape:
        v = 0.02 + 0.98 * v  # a head with no width would have no normal
        luff = lerp(head, tack, v)
        flat = lerp(luff, lerp(head, clew, v), u)
        flat -= UP * (0.04 * width * np.sin(np.pi * u) * v**3)[..., None]
        full = width * (0.13 * np.sin(np.pi * u**0.8) * v**0.8 + 0.1 * u * np.sin(np.pi * v))
        return SailShape(flat, tack + 0 * flat, full, full, evolve(sheet, pivot_m=luff[..., 1]))

    return Sail(get_shape, JIB, 0.7 * width, 0.5 * depth, sheet.stage)
