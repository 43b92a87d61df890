"""Replaces a battle's RNG states. What was already drawn, such as the wind and breaking points, stays."""

import functools
from typing import Any

import numpy as np

from navalsim_core.sim.runtime.rng import mix_bits
from navalsim_core.sim.runtime.structs import StructArray


def reseed_streams(rows: StructArray, seed: int, *, skip_zero: bool) -> None:
    """Mix `seed` into every field of `rows` that is named `rng_state`, at any depth.

    The result depends only on `seed` and the previous state, so a new stream changes no saved record.
    `skip_zero` leaves the stream of a disabled feature at zero, and so out of the digest.
    """
    salt = mix_bits(np.array([seed], np.uint64))  # type: ignore[arg-type]
    for path in _find_rng_paths(rows.dtype):
        states: Any = functools.reduce(lambda table, name: table[name], path, rows)
        np.copyto(states, mix_bits(states ^ salt), where=states != 0 if skip_zero else True)


@functools.cache
def _find_rng_paths(dtype: np.dtype[Any]) -> list[tuple[str, ...]]:
    names = dtype.names or ()
    nested = [(name, *path) for name in names for path in _find_rng_paths(dtype[name].base)]
    return [("rng_state",), *nested] if "rng_state" in names else nested
