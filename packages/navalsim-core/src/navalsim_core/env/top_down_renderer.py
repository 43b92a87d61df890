"""A north-up, top-down software renderer that needs only NumPy."""

import cmath
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from navalsim_core.sim import enums
from navalsim_core.sim.runtime.structs import StructArray

Frame = NDArray[np.uint8]
Colour = tuple[int, int, int]

_SIZE_PX = 512
_MIN_SPAN_M, _MARGIN_M = 500.0, 120.0
_GRID_M, _MAX_GRID_LINES = 100.0, 24
_MIN_HULL_PX = 12.0
_SAMPLES_PER_SEGMENT = 6

_SEA, _GRID, _WAKE = (24, 52, 78), (33, 64, 92), (84, 122, 148)
_SIDE_COLOURS = ((226, 84, 72), (240, 196, 72))
_STRUCK, _CANVAS, _BALL, _EMPTY = (140, 146, 152), (244, 240, 228), (255, 255, 255), (12, 26, 40)


def render_top_down(
    world: Any, ships: StructArray, balls: StructArray, track_samples: StructArray | None = None
) -> Frame:
    """Return an RGB frame of `ships`, `balls`, wakes from `track_samples`, and an arrow pointing downwind."""
    positions = _to_complex(ships)
    corner = complex(positions.real.min(), positions.imag.min())
    extent = complex(positions.real.max(), positions.imag.max()) - corner
    span_m = max(_MIN_SPAN_M, 1.1 * max(extent.real, extent.imag) + 2 * _MARGIN_M)
    raster = _Raster(corner + extent / 2, span_m)
    raster.draw_grid()
    if track_samples is not None:
        tracks = raster.to_pixels(_to_complex(track_samples[::_SAMPLES_PER_SEGMENT])).T
        for track, current in zip(tracks, raster.to_pixels(positions), strict=True):
            for start, end in zip(track, [*track[1:], current], strict=True):
                raster.draw_line(start, end, 1.2, _WAKE)
    for ship in np.flatnonzero(ships["boarding"]["lashed"]):
        own_px, partner_px = raster.to_pixels(positions[[ship, ships["boarding"]["partner"][ship]]])
        raster.draw_line(own_px, partner_px, 3, _CANVAS)
    for ship, position in zip(ships, raster.to_pixels(positions), strict=True):
        _draw_ship(raster, ship, position)
    for ball in raster.to_pixels(_to_complex(balls)):
        raster.draw_line(ball, ball, 2.4, _BALL)

    arrow_centre, downwind = complex(32, 32), complex(-world["wind_x"], world["wind_y"])
    tip = arrow_centre + 18 * downwind
    for tail in (-36, -9 + 6j, -9 - 6j):
        raster.draw_line(tip, tip + tail * downwind, 2, _CANVAS)
    return raster.frame


def _draw_ship(raster: _Raster, ship: Any, position: complex) -> None:
    """Draw the hull of `ship` at pixel `position`, with its sails, loaded-gun bars and morale bar."""
    length = max(_MIN_HULL_PX, ship["stats"]["length_m"] * raster.pixels_per_m)
    beam = length * ship["stats"]["beam_m"] / ship["stats"]["length_m"]
    forward = complex(ship["bow_x"], -ship["bow_y"])
    colour = _STRUCK if ship["struck"] else _SIDE_COLOURS[ship["side"]]
    for aft, fore, breadth in ((-0.4, 0.2, 1), (0.2, 0.36, 0.66), (0.36, 0.58, 0.22)):
        raster.draw_line(
            position + aft * length * forward, position + fore * length * forward, breadth * beam, colour
        )

    if spread := 0.3 * length * math.sqrt(ship["canvas"] / enums.FULL_SAIL):
        groups = zip(
            ship["yards"], ship["rig"]["lost_fractions"], ship["stats"]["sheeted"], (0.2, -0.12), strict=True
        )
        for yards, lost, sheeted, along in groups:
            mast = position + along * length * forward
            spar = cmath.rect(spread * (1 - lost), math.radians(yards["actual_deg"]))
            if sheeted:
                raster.draw_line(mast, mast - 1.5 * forward * spar, 1.6, _CANVAS)
            else:
                yard = 1j * forward * spar.conjugate()
                raster.draw_line(mast - yard, mast + yard, 1.6, _CANVAS)
    if ship["struck"]:
        return
    for battery, outboard in zip(ship["batteries"], (-1j, 1j), strict=True):
        if loaded := battery["loaded_count"] / max(1, battery["end_gun"] - battery["first_gun"]):
            side = position + (beam / 2 + 2) * outboard * forward
            half_length = 0.3 * length * loaded * forward
            raster.draw_line(side - half_length, side + half_length, 1.2, colour)
    left = position + complex(-12, 0.6 * length + 6)
    raster.draw_line(left, left + 24, 4, _EMPTY)
    raster.draw_line(left, left + 24 * ship["morale"], 2.5, colour)


def _to_complex(rows: StructArray) -> NDArray[np.complex128]:
    return np.asarray(rows["x_m"] + 1j * rows["y_m"])


class _Raster:
    """A square RGB image. Points are complex: east + north·j in metres, or right + down·j in pixels."""

    def __init__(self, centre: complex, span_m: float) -> None:
        self._centre, self._span_m, self.pixels_per_m = centre, span_m, _SIZE_PX / span_m
        row = np.array(_SEA * _SIZE_PX, np.uint8)
        self.frame: Frame = np.tile(row, _SIZE_PX).reshape(_SIZE_PX, _SIZE_PX, 3)

    def to_pixels(self, points: NDArray[np.complex128]) -> NDArray[np.complex128]:
        return np.asarray(
            np.conj(points - self._centre) * self.pixels_per_m + complex(_SIZE_PX, _SIZE_PX) / 2
        )

    def draw_grid(self) -> None:
        """Draw world-aligned grid lines, spaced at 100 m times a power of ten."""
        exponent = math.ceil(math.log10(self._span_m / (_GRID_M * _MAX_GRID_LINES)))
        spacing_m = _GRID_M * 10.0 ** max(0, exponent)
        origin = spacing_m * np.round(np.complex128(self._centre / spacing_m))
        crossings = self.to_pixels(
            origin + spacing_m * (1 + 1j) * np.arange(-_MAX_GRID_LINES, _MAX_GRID_LINES + 1)
        )
        columns, rows = (
            coordinates[(coordinates >= 0) & (coordinates < _SIZE_PX)].astype(int)
            for coordinates in (crossings.real, crossings.imag)
        )
        self.frame[rows] = self.frame[:, columns] = _GRID

    def draw_line(self, start: complex, end: complex, width: float, colour: Colour) -> None:
        """Draw an antialiased, round-capped line from pixel `start` to pixel `end`."""
        rows, columns = (
            _get_pixel_range(*ends, width) for ends in ((start.imag, end.imag), (start.real, end.real))
        )
        points, direction = columns + 1j * rows[:, None] - start, end - start
        if not points.size:
            return
        along = (points / direction).real.clip(0, 1) if direction else 0
        coverage = (width / 2 + 0.5 - abs(points - along * direction)).clip(0, 1)[..., None]
        patch = self.frame[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        patch[...] = patch + coverage * (np.array(colour) - patch)


def _get_pixel_range(start: float, end: float, margin: float) -> NDArray[np.int64]:
    """Return the pixel indices on one axis from `start` to `end`, padded by `margin` and clipped."""
    return np.arange(max(0, int(min(start, end) - margin)), min(_SIZE_PX, int(max(start, end) + margin) + 2))
