"""A sail-force model that solves for the steady speed at which air and water forces balance.

The rig is one thin foil, trimmed to the angle of maximum drive. Axes are in the ship's frame, ahead and to
leeward, and units are SI except where a name says otherwise.
"""

import math
import warnings
from typing import Any

import numpy as np
from attrs import NOTHING, evolve, field, frozen
from numpy.typing import NDArray
from scipy.optimize import brentq, newton

from navalsim_core import NavalsimError
from navalsim_core.units import FOOT_M, KNOT_MS, si_factor

Floats = NDArray[np.float64]

_ANGLE_COUNT = 46
_WINDS_KN = (1, 2, 4, 6, 9, 12, 16, 20, 23, 26, 30, 35, 40)
_RATIO_ANGLE_COUNT = 6
_TRIM_COUNT = 361
_MIN_SPEED_MS, _MAX_SPEED_MS = 0.05, 40.0


def _make_field(low: float, high: float, default: Any = NOTHING) -> Any:
    return field(default=default, metadata={"limits": (low, high)})


@frozen(kw_only=True)
class ModelInputs:
    """Parameters of one rig on a typical hull, in the units of its polar file. See docs/physics.md."""

    wind_kn: float = _make_field(1, 60)
    closest_deg: float = _make_field(25, 85)
    air_kg_m3: float = _make_field(0.5, 2)
    water_kg_m3: float = _make_field(900, 1100)

    sail_area_sq_yd: float = _make_field(10, 30_000)
    least_spar_deg: float = _make_field(0, 60)
    most_spar_deg: float = _make_field(60, 90)
    luff_deg: float = _make_field(0, 20)
    stall_deg: float = _make_field(21, 60)
    lift: float = _make_field(0.1, 3)
    flat_drag: float = _make_field(0.1, 3)
    aspect_ratio: float = _make_field(0.2, 10)
    masking: float = _make_field(0, 0.9)
    windage: float = _make_field(0, 1)

    reef_kn: float = _make_field(5, 60, default=22)

    length_ft: float = _make_field(20, 400)
    beam_ft: float = _make_field(5, 100)
    draught_ft: float = _make_field(1, 50)
    hull_drag: float = _make_field(0.001, 1)
    wave_speed_kn: float = _make_field(1, 60)
    keel_lift: float = _make_field(0.01, 10)


@frozen
class Equilibrium:
    """A ship's steady-state speed, leeway and trim."""

    speed_kn: float
    leeway_deg: float
    spar_deg: float
    """The angle between the keel and the yards or boom."""


def compute_speed_fractions(inputs: ModelInputs) -> list[float]:
    """Return fractions of the maximum speed, at evenly spaced angles from `inputs.closest_deg` to 180°."""
    speeds = _solve_speeds_kn(inputs, _ANGLE_COUNT)
    max_speed = max(speeds)
    return [round(speed / max_speed, 4) if max_speed else 0.0 for speed in speeds]


def compute_wind_ratios(inputs: ModelInputs) -> dict[str, list[float]]:
    """Return, for each wind speed, the ratios of ship speed to that in `inputs.wind_kn`, at a few angles."""
    base_speeds, ratios = _solve_speeds_kn(inputs, _RATIO_ANGLE_COUNT), {}
    for wind_kn in sorted({*_WINDS_KN, round(inputs.wind_kn)}):
        speeds = _solve_speeds_kn(adjust_for_wind(inputs, wind_kn), _RATIO_ANGLE_COUNT)
        pairs = zip(speeds, base_speeds, strict=True)
        ratios[str(wind_kn)] = [round(min(max(speed / base, 0.001), 2), 4) for speed, base in pairs]
    return ratios


def _solve_speeds_kn(inputs: ModelInputs, angle_count: int) -> list[float]:
    angles = np.linspace(inputs.closest_deg, 180, angle_count)
    return [solve_equilibrium(inputs, angle).speed_kn for angle in angles]


def adjust_for_wind(inputs: ModelInputs, wind_kn: float) -> ModelInputs:
    """Return `inputs` for a wind of `wind_kn`. Above `reef_kn`, sail area shrinks but windage does not.

    In lighter winds `hull_drag` rises as the fifth root of the speed ratio, to model skin friction.
    """
    hull_drag = inputs.hull_drag * max(1.0, inputs.wind_kn / wind_kn) ** 0.2
    sail_fraction = min(1.0, max(inputs.reef_kn, inputs.wind_kn) / wind_kn) ** 1.8
    area, windage = inputs.sail_area_sq_yd * sail_fraction, inputs.windage / sail_fraction
    return evolve(inputs, wind_kn=wind_kn, sail_area_sq_yd=area, windage=windage, hull_drag=hull_drag)


def solve_equilibrium(inputs: ModelInputs, wind_deg: float) -> Equilibrium:
    """Return the fastest steady state with the true wind `wind_deg` off the bow; at rest if none exists."""
    try:
        with warnings.catch_warnings(action="error", category=RuntimeWarning):
            return _find_equilibrium(inputs, wind_deg)
    except RuntimeWarning, RuntimeError, ValueError:
        raise NavalsimError(
            f"the sail-force model finds no balance {wind_deg:.0f}° off a {inputs.wind_kn:g} kn wind; "
            "bring the polar's inputs nearer those of a built-in rig"
        ) from None


def _find_equilibrium(inputs: ModelInputs, wind_deg: float) -> Equilibrium:
    spars = np.radians(np.linspace(inputs.least_spar_deg, inputs.most_spar_deg, _TRIM_COUNT))

    def compute_net_drive(ahead_ms: float) -> tuple[Floats, Floats]:
        """Return the net forward force and the equilibrium drift speed at `ahead_ms`, for each trim."""

        def compute_net_side_force(drift_ms: Floats) -> Floats:
            air_force = compute_air_forces(inputs, wind_deg, ahead_ms, drift_ms, spars)[1]
            return air_force - compute_water_forces(inputs, ahead_ms, drift_ms)[1]

        drift_ms = newton(compute_net_side_force, np.ones(_TRIM_COUNT), tol=1e-6, maxiter=200)
        drive = compute_air_forces(inputs, wind_deg, ahead_ms, drift_ms, spars)[0]
        return drive - compute_water_forces(inputs, ahead_ms, drift_ms)[0], drift_ms

    if compute_net_drive(_MIN_SPEED_MS)[0].max() <= 0:
        return Equilibrium(0.0, 0.0, inputs.least_spar_deg)
    ahead_ms = brentq(
        lambda speed: compute_net_drive(speed)[0].max(), _MIN_SPEED_MS, _MAX_SPEED_MS, xtol=1e-7
    )
    net_drive, drift_ms = compute_net_drive(ahead_ms)
    best_index = net_drive.argmax()
    leeway = math.atan2(drift_ms[best_index], ahead_ms)
    return Equilibrium(ahead_ms / KNOT_MS, math.degrees(leeway), math.degrees(spars[best_index]))


def compute_air_forces(
    inputs: ModelInputs, wind_deg: float, ahead_ms: float, drift_ms: Floats, spars: Floats
) -> tuple[Floats, Floats]:
    """Return the forward and leeward components of lift and drag, for each trim angle in `spars`."""
    wind_ms, wind = inputs.wind_kn * KNOT_MS, math.radians(wind_deg)
    from_ahead, from_abeam = wind_ms * math.cos(wind) + ahead_ms, wind_ms * math.sin(wind) - drift_ms
    apparent = np.arctan2(from_abeam, from_ahead)
    attack = np.where(apparent < -math.pi / 2, apparent + 2 * math.pi, apparent) - spars

    # Lift is zero below the luffing angle, peaks at the stall angle, and is zero again at 90°.
    breakpoints_deg = [inputs.luff_deg, inputs.stall_deg, 180 - inputs.stall_deg, 180 - inputs.luff_deg]
    phase = np.interp(np.degrees(attack), breakpoints_deg, [0, 0.5, 1.5, 2])
    lift = inputs.lift * np.sin(math.pi * phase)
    drag = inputs.flat_drag * np.sin(attack.clip(0)) ** 2 + lift**2 / (math.pi * inputs.aspect_ratio)

    # With the wind aft, the after sails mask the forward sails.
    unmasked = 1 - inputs.masking * np.cos(apparent).clip(max=0) ** 4
    lift, drag = unmasked * lift, unmasked * drag + inputs.windage
    area_m2 = inputs.sail_area_sq_yd * si_factor("sail_area_sq_yd")
    scale = 0.5 * inputs.air_kg_m3 * area_m2 * np.hypot(from_ahead, from_abeam)
    return scale * (lift * from_abeam - drag * from_ahead), scale * (lift * from_ahead + drag * from_abeam)


def compute_water_forces(inputs: ModelInputs, ahead_ms: float, drift_ms: Floats) -> tuple[Floats, Floats]:
    """Return the hull's resistance and the keel's lateral force. Both increase with `drift_ms`."""
    half_density = 0.5 * inputs.water_kg_m3
    section_m2 = inputs.beam_ft * inputs.draught_ft * FOOT_M**2
    profile_m2 = inputs.length_ft * inputs.draught_ft * FOOT_M**2
    wave_factor = 1 + (ahead_ms / (inputs.wave_speed_kn * KNOT_MS)) ** 4
    speed_ms = np.hypot(ahead_ms, drift_ms)
    resistance = half_density * section_m2 * inputs.hull_drag * wave_factor * ahead_ms * speed_ms
    return resistance, half_density * profile_m2 * inputs.keel_lift * drift_ms * speed_ms
