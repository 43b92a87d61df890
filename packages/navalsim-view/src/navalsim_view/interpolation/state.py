"""The battle state that a frame shows, interpolated between two snapshots, with each hull's model matrix."""

import math
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import chain
from operator import attrgetter

import numpy as np
from attrs import frozen

from navalsim_core import ShipClass, Snapshot, estimate_heel_deg
from navalsim_view.interpolation.boarding_animation import BoardingAnimation, get_boarding_animations
from navalsim_view.interpolation.numeric import Floats
from navalsim_view.interpolation.spar_animation import SparFall, compute_wreck_heel, get_spar_falls
from navalsim_view.interpolation.swell import Swell, create_swell

_SAMPLE_POINTS = np.array([0.36j, -0.36j, 0.2, -0.2, 0])
"""Wave sample points in ship lengths, as starboard + forward * j. The lateral points lie well outboard,
because a hull is too slow to roll with short waves.
"""
_PLANE_FIT = np.linalg.pinv(
    np.column_stack([np.ones(len(_SAMPLE_POINTS)), _SAMPLE_POINTS.imag, -_SAMPLE_POINTS.real])
)
"""Least-squares matrix that fits a plane to the wave heights at `_SAMPLE_POINTS`."""


def compute_matrices(
    swell: Swell, time_s: float, positions_m: Floats, heading_deg: Floats, length_m: Floats, heel_deg: Floats
) -> Floats:
    """Return the (ships, 4, 4) model-to-world matrices at `time_s`."""
    # Horizontal positions are complex numbers: east + north * j.
    starboard = np.exp(-1j * np.radians(heading_deg))
    centres = positions_m[:, 0] + 1j * positions_m[:, 1]
    samples = centres[:, None] + (starboard * length_m)[:, None] * _SAMPLE_POINTS
    heights_m = swell.get_height_m(samples[..., None].view(np.float64), time_s)
    heave_m, bow_up_m, port_up_m = _PLANE_FIT @ heights_m.T
    pitch, roll = bow_up_m / length_m, port_up_m / length_m + np.radians(heel_deg)

    sin_pitch, cos_pitch, sin_roll, cos_roll = np.sin(pitch), np.cos(pitch), np.sin(roll), np.cos(roll)
    axes = starboard * np.array(
        [cos_roll + 1j * sin_pitch * sin_roll, 1j * cos_pitch, sin_roll - 1j * sin_pitch * cos_roll]
    )
    matrices = np.zeros((len(length_m), 4, 4))
    matrices[:, 0, :3], matrices[:, 1, :3] = axes.real.T, axes.imag.T
    matrices[:, 2].T[:] = -cos_pitch * sin_roll, sin_pitch, cos_pitch * cos_roll, heave_m
    matrices[:, :2, 3], matrices[:, 3, 3] = positions_m, 1
    return matrices


LENGTH, BEAM, SIDE_HEIGHT, MAST_HEIGHT = range(4)
"""The columns of `InterpolatedState.sizes_m`."""

_SIZE_FIELDS = ("length_m", "beam_m", "side_height_m", "mast_height_m")
_MOTION_FIELDS = (
    *("x_m", "y_m", "heading_deg", "apparent_wind_deg", "apparent_wind_kn", "speed_kn", "rudder_deg"),
    *("canvas", "heel_deg", "staysails"),
    *("fore.angle_deg", "main.angle_deg", "fore.pressure", "main.pressure"),
)
_X, _Y, _HEADING, _WIND_ANGLE, _WIND_SPEED, _SPEED, _RUDDER, _CANVAS, _HEEL, _STAYSAILS = range(10)
_POSITION, _ANGLES, _YARDS, _PRESSURES = (slice(start, start + 2) for start in (_X, _HEADING, 10, 12))


@frozen(eq=False)
class InterpolatedState:
    """The state at fraction `blend` from `before` to `after`. Each array has one row per ship."""

    before: Snapshot
    after: Snapshot
    blend: float

    @classmethod
    def from_snapshot(cls, snapshot: Snapshot) -> InterpolatedState:
        return cls(snapshot, snapshot, 1.0)

    @property
    def snapshot(self) -> Snapshot:
        """The later snapshot, for values that are not interpolated. Its events may follow `time_s`."""
        return self.after

    @cached_property
    def time_s(self) -> float:
        return self.after.time_s - (1 - self.blend) * (self.after.time_s - self.before.time_s)

    @property
    def swell(self) -> Swell:
        return create_swell(self.after.wind)

    @cached_property
    def drift_m(self) -> Floats:
        """The air's total (east, north) displacement since the battle began."""
        return np.array(self.after.drift_m(self.time_s))

    def get_drift_m(self, ages_s: Floats) -> Floats:
        """Return the (ages, 2) air displacement of particles emitted `ages_s` ago."""
        return np.asarray(self.drift_m - np.transpose(self.after.drift_m(self.time_s - ages_s)))

    @property
    def x_m(self) -> Floats:
        return self._motion[:, _X]

    @property
    def y_m(self) -> Floats:
        return self._motion[:, _Y]

    @property
    def positions_m(self) -> Floats:
        """(ships, 2): east and north."""
        return self._motion[:, _POSITION]

    @cached_property
    def heading_deg(self) -> Floats:
        return self._motion[:, _HEADING] % 360

    @cached_property
    def forward_vectors(self) -> Floats:
        """(ships, 2): the unit vector along each heading."""
        heading = np.radians(self.heading_deg)
        return np.array([np.sin(heading), np.cos(heading)]).T

    @property
    def apparent_wind_deg(self) -> Floats:
        """Off the bow, positive from starboard."""
        return (self._motion[:, _WIND_ANGLE] + 180) % 360 - 180

    @property
    def apparent_wind_kn(self) -> Floats:
        return self._motion[:, _WIND_SPEED]

    @property
    def speed_kn(self) -> Floats:
        return self._motion[:, _SPEED]

    @property
    def rudder_deg(self) -> Floats:
        return self._motion[:, _RUDDER]

    @property
    def canvas(self) -> Floats:
        return self._motion[:, _CANVAS]

    @property
    def staysails(self) -> Floats:
        return self._motion[:, _STAYSAILS]

    @property
    def yards_deg(self) -> Floats:
        """(ships, 2): the fore group and the main."""
        return self._motion[:, _YARDS]

    @property
    def pressure(self) -> Floats:
        """(ships, 2): the fore group and the main."""
        return self._motion[:, _PRESSURES]

    def get_bearing_deg(self, from_index: int, to_index: int) -> float:
        """Return the bearing of ship `to_index` from ship `from_index`, clockwise from north."""
        (x, y), (to_x, to_y) = self.positions_m[from_index].tolist(), self.positions_m[to_index].tolist()
        return math.degrees(math.atan2(to_x - x, to_y - y))

    def get_range_m(self, from_index: int, to_index: int) -> float:
        """Return the distance between the centres of ships `from_index` and `to_index`."""
        return math.dist(self.positions_m[from_index].tolist(), self.positions_m[to_index].tolist())

    @cached_property
    def sizes_m(self) -> Floats:
        """(ships, 4), with the columns `LENGTH`, `BEAM`, `SIDE_HEIGHT` and `MAST_HEIGHT`."""
        return _get_sizes_m(tuple(ship.particulars for ship in self.after.ships))

    @cached_property
    def heel_deg(self) -> Floats:
        """Each ship's heel from wind and wreckage, positive to starboard."""
        if simulated := self.after.features.heel:
            heel_deg = self._motion[:, _HEEL].copy()
        else:
            wind_deg = self._motion[:, _WIND_ANGLE]
            heel_deg = estimate_heel_deg(wind_deg, self.apparent_wind_kn, self.pressure, self.canvas)
        for index, falls in self.spar_falls.items():
            sail_fraction, list_deg = compute_wreck_heel(falls, self.time_s)
            heel_deg[index] = (1 if simulated else sail_fraction) * heel_deg[index] + list_deg
        return heel_deg

    @cached_property
    def spar_falls(self) -> dict[int, list[SparFall]]:
        """Broken spars by ship index, for ships that have any."""
        if not self.after.features.falling_masts:
            return {}
        return {
            index: falls for index, ship in enumerate(self.after.ships) if (falls := get_spar_falls(ship))
        }

    @cached_property
    def boardings(self) -> dict[int, BoardingAnimation]:
        """Boarding animations by ship index, for ships that are lashed or have just separated."""
        return get_boarding_animations(self.after, self.time_s)

    def get_level_matrix(self, ship_index: int, time_s: float) -> Floats:
        """Return the model matrix of `ship_index` at a recent `time_s`, with only position and heading."""
        tracks, now_deg = self.after.tracks, self.heading_deg[ship_index]
        past = tracks.time_s < self.time_s
        unwrapped_deg = np.unwrap(np.append(tracks.heading_deg[past, ship_index], now_deg), period=360)
        east_m, north_m, heading_deg = (
            np.interp(time_s, np.append(tracks.time_s[past], self.time_s), column)
            for column in (
                np.append(tracks.x_m[past, ship_index], self.x_m[ship_index]),
                np.append(tracks.y_m[past, ship_index], self.y_m[ship_index]),
                unwrapped_deg,
            )
        )
        cos, sin = math.cos(math.radians(heading_deg)), math.sin(math.radians(heading_deg))
        return np.array([[cos, sin, 0, east_m], [-sin, cos, 0, north_m], [0, 0, 1, 0], [0, 0, 0, 1]])

    @cached_property
    def matrices(self) -> Floats:
        """(ships, 4, 4): model-to-world matrices, including heave, pitch, roll and heel."""
        headings_deg, length_m = self._motion[:, _HEADING], self.sizes_m[:, LENGTH]
        return compute_matrices(
            self.swell, self.time_s, self.positions_m, headings_deg, length_m, self.heel_deg
        )

    @cached_property
    def _motion(self) -> Floats:
        before, after = _get_motion_table(self.before), _get_motion_table(self.after)
        if before is after:
            return after
        change = after - before
        change[:, _ANGLES] = (change[:, _ANGLES] + 180) % 360 - 180
        return after - (1 - self.blend) * change


@lru_cache(maxsize=2)
def _get_sizes_m(classes: tuple[ShipClass, ...]) -> Floats:
    return _create_table(classes, _SIZE_FIELDS)


@lru_cache(maxsize=2)
def _get_motion_table(snapshot: Snapshot) -> Floats:
    """Return the interpolated fields of each ship. Cached, because successive frames share snapshots."""
    return _create_table(snapshot.ships, _MOTION_FIELDS)


def _create_table(objects: Iterable[object], fields: tuple[str, ...]) -> Floats:
    """Return the `fields` of each of `objects` as an array that is read-only, because states share it."""
    values = chain.from_iterable(map(attrgetter(*fields), objects))
    table = np.fromiter(values, float).reshape(-1, len(fields))
    table.setflags(write=False)
    return table
