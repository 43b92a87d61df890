"""The battle digest: a SHA-256 of the declared state and effective stats, column by column.

Columns are sorted by key (the `DigestKey`, or else the field name), so memory layout does not affect it.
A column that holds its neutral value in every row is skipped, so a newly added field or stat affects the
digest only when its feature is enabled.
"""

import functools
import hashlib
from collections.abc import Iterator, Mapping
from itertools import compress
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import numpy as np

from navalsim_core.sim.runtime.structs import DigestKey, StructArray, get_dtype
from navalsim_core.sim.stats.declaration import get_stats
from navalsim_core.units import si_factor

_NEGATIVE_ZERO = np.uint64(1 << 63)


def compute_digest(tables: Mapping[type, StructArray]) -> str:
    """Return the hex SHA-256 of `tables`, which maps each struct class to its array."""
    sha = hashlib.sha256()
    for cls, rows in tables.items():
        names, word_indices, neutral = _get_hashed_columns(cls)
        words = rows.view("<u8").reshape(len(rows), rows.itemsize // 8).T[word_indices]
        words[words == _NEGATIVE_ZERO] = 0
        in_use = (words != neutral).any(axis=1)
        sha.update(f"{cls.__name__} {len(rows)} {' '.join(compress(names, in_use))}".encode())
        sha.update(words[in_use].tobytes())
    return sha.hexdigest()


@functools.cache
def _get_hashed_columns(cls: type) -> tuple[list[str], StructArray, StructArray]:
    """Return the name, index within a row and neutral value of each hashed 8-byte word of `cls`."""
    names, offsets, neutrals = zip(*sorted(_iter_words(cls, "", 0)), strict=True)
    return list(names), np.array(offsets) // 8, np.frombuffer(b"".join(neutrals), "<u8")[:, None]


def _iter_words(hint: Any, name: str, offset: int, neutral: float = 0) -> Iterator[tuple[str, int, bytes]]:
    """Yield the name, byte offset and neutral value of each hashed word of a field of type `hint`."""
    dtype = get_dtype(hint)
    inner, *metadata = get_args(hint) if get_origin(hint) is Annotated else (hint,)
    if "unhashed" in metadata:
        return
    if dtype.shape:
        for index in range(dtype.shape[0]):
            item_offset = offset + index * dtype.base.itemsize
            yield from _iter_words(get_args(inner)[0], f"{name}[{index}]", item_offset)
    elif dtype.fields:
        stats = get_stats(inner).values()
        neutrals = {stat._field: (stat._neutral or 0) * si_factor(stat.name) for stat in stats}
        for field, field_hint in get_type_hints(inner, include_extras=True).items():
            key = next((item for item in get_args(field_hint) if isinstance(item, DigestKey)), field)
            field_offset = offset + dtype.fields[field][1]
            yield from _iter_words(field_hint, f"{name}.{key}", field_offset, neutrals.get(field, 0))
    else:
        yield name, offset, np.array(neutral, dtype).tobytes()
