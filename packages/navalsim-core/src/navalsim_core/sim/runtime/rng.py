"""The simulation's only random number generator: SplitMix64 (Steele, Lea and Flood, 2014)."""

from typing import Protocol

import numpy as np

from navalsim_core.sim.runtime.jit import jit

# All uint64: NumPy and numba both promote to float when one operand is signed.
_GOLDEN_GAMMA = np.uint64(0x9E3779B97F4A7C15)
_MIX_1 = np.uint64(0xBF58476D1CE4E5B9)
_MIX_2 = np.uint64(0x94D049BB133111EB)
_11, _27, _30, _31 = map(np.uint64, (11, 27, 30, 31))
_FLOAT_SCALE = 1 / (1 << 53)

RESOLVE_STREAM, CAPTAIN_STREAM, MAST_STREAM, BOARDING_STREAM, WEATHER_STREAM, CONDITIONS_STREAM = range(1, 7)
"""Stream ids for `derive_rng_state`. The world's own stream has no id."""
CHASER_STREAM = 7


class HasRngState(Protocol):
    """A struct that holds its own RNG state."""

    rng_state: np.uint64


@jit
def sample_uniform(rng: HasRngState) -> float:
    """Return a uniform sample in [0, 1), advancing `rng`."""
    rng.rng_state = rng.rng_state + _GOLDEN_GAMMA
    return to_unit_float(mix_bits(rng.rng_state))


@jit
def derive_rng_state(seed: np.uint64, stream_id: int, ship_index: int) -> np.uint64:
    """Return an independent RNG state for `stream_id` and `ship_index`. It is also a random value."""
    return mix_bits(mix_bits(seed) + _GOLDEN_GAMMA * np.uint64((stream_id << 32) + ship_index))


@jit
def mix_bits(bits: np.uint64) -> np.uint64:
    """Apply the SplitMix64 finalizer to `bits`."""
    bits = (bits ^ (bits >> _30)) * _MIX_1
    bits = (bits ^ (bits >> _27)) * _MIX_2
    return bits ^ (bits >> _31)


@jit
def to_unit_float(bits: np.uint64) -> float:
    """Map the top 53 of `bits` to [0, 1)."""
    return float(bits >> _11) * _FLOAT_SCALE


@jit
def sample_normal(rng: HasRngState) -> float:
    """Return an approximately standard normal sample in [-3, 3], advancing `rng`."""
    return 2.0 * (sample_uniform(rng) + sample_uniform(rng) + sample_uniform(rng)) - 3.0
