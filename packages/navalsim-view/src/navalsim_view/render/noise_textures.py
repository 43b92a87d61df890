"""Tileable noise textures for water, cloud and smoke, generated from a fixed seed."""

import functools
import itertools

import moderngl
import numpy as np
from numpy.typing import NDArray

from navalsim_view.interpolation.numeric import Floats
from navalsim_view.render.gl import TEXTURE_UNITS, ResourceOwner

TEXELS = 256
RIPPLES_PER_TILE = 13

_CYCLES_Y, _CYCLES_X = np.meshgrid(*[np.fft.fftfreq(TEXELS, 1 / TEXELS)] * 2, indexing="ij")
_CYCLES = np.maximum(np.hypot(_CYCLES_X, _CYCLES_Y), 0.5)


class NoiseTextures(ResourceOwner):
    """The noise textures, keyed by sampler name."""

    def __init__(self, ctx: moderngl.Context, detail: int) -> None:
        super().__init__()
        self._textures = {}
        for name, texels in _generate_textures().items():
            texture = self._textures[name] = self.own(ctx.texture((TEXELS, TEXELS), 4, texels.tobytes()))
            texture.build_mipmaps()
            if detail == 0:
                texture.filter = moderngl.LINEAR_MIPMAP_NEAREST, moderngl.LINEAR

    def bind_textures(self) -> None:
        for name, texture in self._textures.items():
            texture.use(TEXTURE_UNITS[name])


@functools.cache
def _generate_textures() -> dict[str, NDArray[np.uint8]]:
    rng = np.random.default_rng(3)
    channels = {
        "ripple_map": _generate_ripples(rng),
        "noise_map": _generate_noise(rng),
        "billow_map": _generate_billows(rng),
    }
    channels["ripple_foam_map"] = [*channels["ripple_map"][:3], channels["noise_map"][1]]
    return {
        name: (np.stack(rgba, axis=-1).clip(0, 1) * 255).round().astype(np.uint8)
        for name, rgba in channels.items()
    }


def _generate_ripples(rng: np.random.Generator) -> list[Floats]:
    """Return the x and y slopes of about one octave of waves along x, at phases 0 and 90 degrees."""
    octave = np.exp(-((np.log2(_CYCLES / RIPPLES_PER_TILE) / 1.05) ** 2))
    downwind = (0.5 + 0.5 * _CYCLES_X / _CYCLES) ** 2.6
    spectrum = _generate_white_noise(rng) * octave * downwind / _CYCLES**1.9
    along, across = (np.fft.ifft2(1j * cycles * spectrum) for cycles in (_CYCLES_X, _CYCLES_Y))
    scale = 1 / (7 * along.real.std())
    return [0.5 + scale * slope for slope in (along.real, across.real, along.imag, across.imag)]


def _generate_noise(rng: np.random.Generator) -> list[Floats]:
    """Return four channels: low-frequency noise, cellular foam, fine noise and spray."""
    warp = 2.5 * np.stack([_generate_fractal(rng, 8, 2.0), _generate_fractal(rng, 8, 2.0)]) / TEXELS
    foam = (
        _generate_worley(rng, 9, warp)
        + 0.8 * _generate_worley(rng, 23, warp)
        + 0.2 * _generate_fractal(rng, 3, 1.0)
    )
    return [
        0.5 + 0.16 * _generate_fractal(rng, 3, 2.0),
        _equalize(foam),
        0.5 + 0.16 * _generate_fractal(rng, 5, 1.45),
        _equalize(_generate_fractal(rng, 10, 0.9)),
    ]


def _generate_billows(rng: np.random.Generator) -> list[Floats]:
    """Return four channels of multi-octave Worley noise: height, x and y slopes, and a smoother height."""
    warp = 1.3 * np.stack([_generate_fractal(rng, 6, 2.2), _generate_fractal(rng, 6, 2.2)]) / TEXELS
    domes = [-(_generate_worley(rng, count, warp) ** 2) / count**0.85 for count in (5, 11, 23, 47)]
    height, smooth = (_standardize(np.sum(domes[:octaves], axis=0)) for octaves in (4, 2))
    slopes = [_standardize(np.roll(height, -1, axis) - np.roll(height, 1, axis)) for axis in (1, 0)]
    return [0.55 + 0.17 * height, 0.5 + 0.15 * slopes[0], 0.5 + 0.15 * slopes[1], 0.55 + 0.17 * smooth]


def _generate_white_noise(rng: np.random.Generator) -> NDArray[np.complex128]:
    return rng.standard_normal((TEXELS, TEXELS)) + 1j * rng.standard_normal((TEXELS, TEXELS))


def _generate_fractal(rng: np.random.Generator, min_cycles: float, falloff: float) -> Floats:
    spectrum = _generate_white_noise(rng) * np.minimum(_CYCLES / min_cycles, 1) ** 4 / _CYCLES**falloff
    return _standardize(np.fft.ifft2(spectrum).real)


def _generate_worley(rng: np.random.Generator, count: int, warp: Floats) -> Floats:
    """Return each texel's distance, in cells, to the nearest point of a jittered `count` x `count` grid."""
    points = rng.random((2, count, count))
    position = (np.indices((TEXELS, TEXELS)) / TEXELS + warp) * count
    cell = np.floor(position).astype(int)
    local, flat_index = position - cell, cell[0] % count * count + cell[1] % count
    nearest = np.full((TEXELS, TEXELS), np.inf)
    for step in itertools.product((-1, 0, 1), repeat=2):
        neighbours = np.roll(points, np.negative(step), (1, 2)).reshape(2, -1) + np.array(step)[:, None]
        nearest = np.minimum(nearest, np.square(neighbours.take(flat_index, axis=1) - local).sum(axis=0))
    return np.asarray(np.sqrt(nearest))


def _standardize(values: Floats) -> Floats:
    return np.asarray((values - values.mean()) / values.std())


def _equalize(values: Floats) -> Floats:
    """Map `values` to a uniform distribution on [0, 1), so a threshold selects a known fraction."""
    return np.asarray(values.ravel().argsort().argsort().reshape(values.shape) / values.size)
