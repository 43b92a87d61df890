"""Reads selected struct fields as Python values with `struct`, which is much faster than NumPy indexing."""

import struct
from collections import namedtuple
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from navalsim_core.sim.runtime.structs import StructArray, get_dtype

_FORMAT_CODES = {"f": "d", "i": "q"}


def make_unpacker(cls: type, *paths: str) -> Callable[[StructArray | bytes], Iterator[Any]]:
    """Return a function that yields a named tuple of the `paths` fields for each `cls` struct in an array.

    The path `yards.0.pressure` becomes the attribute `yards_0_pressure`. Nested structs are bytes.
    """
    struct_dtype, format_string, end = get_dtype(cls), "<", 0
    fields = sorted((*_locate_field(struct_dtype, path), path) for path in paths)
    for offset, dtype, _ in fields:
        format_string += f"{offset - end}x{_FORMAT_CODES.get(dtype.kind, f'{dtype.itemsize}s')}"
        end = offset + dtype.itemsize
    unpack: Any = struct.Struct(f"{format_string}{struct_dtype.itemsize - end}x").iter_unpack
    row_type = namedtuple("row", [path.replace(".", "_") for *_, path in fields])  # type: ignore[misc]
    make_row = partial(tuple.__new__, row_type)
    return lambda rows: map(make_row, unpack(rows if isinstance(rows, bytes) else rows.view(np.uint8)))


def _locate_field(dtype: np.dtype[Any], path: str) -> tuple[int, np.dtype[Any]]:
    """Return the byte offset and dtype of the dotted `path` within `dtype`."""
    offset = 0
    for part in path.split("."):
        if dtype.fields:
            offset, dtype = offset + dtype.fields[part][1], dtype[part]
        else:
            offset, dtype = offset + int(part) * dtype.base.itemsize, dtype.base
    return offset, dtype
