"""The chase camera's offset from directly astern that keeps both the ship and its target in frame."""

import math
from typing import NamedTuple

from navalsim_view.camera.camera import FOV_DEG


def remap_clamped(x: float, inputs: tuple[float, float], outputs: tuple[float, float]) -> float:
    """Map `x` linearly from the range `inputs` to the range `outputs`, clamping at both ends."""
    (start, end), (first, last) = inputs, outputs
    return first if x <= start else last if x >= end else (last - first) / (end - start) * (x - start) + first


# All are tuning guesses.
_MAX_SEPARATION = 1.14
"""Maximum angle between ship and target, as a multiple of half the horizontal field of view."""
_PAN_FRACTION = 0.36
"""The fraction of the angle from the ship to its target through which the camera pans."""
_MAX_SWING_DEG = ((135.0, 180.0), (66.0, 0.0))
"""Ramp from target bearing to maximum swing. Zero dead astern, so changing sides is continuous."""
_PULLBACK_PER_M = 1.12
"""Pullback per metre that the target is nearer than the ship, to keep it above the HUD instruments."""
_PULLBACK_LIMIT_M = (400.0, 440.0)
"""Framing fades out over this range of pullback. Keep it narrow: within it, neither ship shows well."""


class FramingOffset(NamedTuple):
    """An offset of the chase camera. The default is directly astern, facing the ship."""

    swing_deg: float = 0.0
    """Orbit angle around the ship; positive faces starboard."""
    pan_deg: float = 0.0
    """Rotation away from the ship; positive to starboard."""
    pullback_m: float = 0.0
    """Extra distance from the ship."""
    boarding_weight: float = 0.0
    """Blend weight, from 0 to 1, of the closer and higher view of two lashed decks."""

    def lerp(self, other: FramingOffset, fraction: float) -> FramingOffset:
        return FramingOffset(
            *(start + fraction * (end - start) for start, end in zip(self, other, strict=True))
        )


def compute_framing(bearing_deg: float, range_m: float, base_m: float, aspect: float) -> FramingOffset:
    """Return the offset for a target at `bearing_deg` from the bow, with the camera `base_m` from the ship.

    The camera orbits toward the disengaged side by the minimum angle. For a target well abaft the beam, it
    pulls back instead.
    """
    spread = _MAX_SEPARATION * math.atan(aspect * math.tan(math.radians(FOV_DEG) / 2))
    bearing = math.radians(abs(bearing_deg))
    # In the ship-camera-target triangle, the angle at the target when that at the camera is `spread`.
    target_angle = math.asin(min(base_m * math.sin(spread) / max(range_m, 1.0), 1.0))
    swing = min(
        max(bearing - spread - target_angle, 0.0),
        math.radians(remap_clamped(abs(bearing_deg), *_MAX_SWING_DEG)),
    )

    lateral_m, forward_m = range_m * math.sin(bearing - swing), range_m * math.cos(bearing - swing)
    pullback_m = max(lateral_m / math.tan(spread) - forward_m - base_m, -_PULLBACK_PER_M * forward_m, 0)
    weight = remap_clamped(pullback_m, _PULLBACK_LIMIT_M, (1, 0))
    pan = _PAN_FRACTION * math.atan2(lateral_m, base_m + pullback_m + forward_m)
    side = math.copysign(weight, bearing_deg)
    return FramingOffset(side * math.degrees(swing), side * math.degrees(pan), weight * pullback_m)
