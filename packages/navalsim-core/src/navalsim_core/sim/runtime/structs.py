"""Structs declared as annotated classes, with NumPy dtypes derived from the annotations.

The classes are never instantiated. They give mypy the field types, while jitted code works on array rows of
the derived dtype. A field must not be named after an ndarray attribute (`base`, `size`, `flags`, `fill`,
`data`, ...), because interpreted code would silently read that attribute. `state_test.py` checks this.
"""

import functools
from collections.abc import Iterator
from typing import Annotated, Any, Protocol, TypeVar, get_args, get_origin, get_type_hints, overload

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
StructArray = NDArray[Any]
"""A NumPy structured array, as typed in non-jitted code."""


Unhashed = Annotated[T, "unhashed"]
"""Excludes a field from the digest, because it is a cached value or output only."""


class DigestKey(str):
    """`Annotated` metadata: the name that a field is hashed under, so that renaming it keeps every digest."""


class Struct:
    """Base class of structs. Every field is 8 bytes, so dtypes have no padding; bool is stored as int64."""


class Array[T](Protocol):
    """An array, as typed in jitted code. A struct field gives its length: `Annotated[Array[Yards], 2]`."""

    @overload
    def __getitem__(self, index: int, /) -> T: ...
    @overload
    def __getitem__(self, index: slice, /) -> Array[T]: ...
    def __setitem__(self, index: int, value: T, /) -> None: ...
    def __iter__(self) -> Iterator[T]: ...
    def __len__(self) -> int: ...


_SCALARS: dict[Any, str] = {float: "<f8", int: "<i8", bool: "<i8", np.uint64: "<u8"}


@functools.cache
def get_dtype(annotation: Any) -> np.dtype[Any]:
    """Return the dtype of `annotation`, which is a struct class or the type of one of its fields."""
    if get_origin(annotation) is Annotated:
        inner_type, metadata, *_ = get_args(annotation)
        return (
            np.dtype((get_dtype(get_args(inner_type)[0]), (metadata,)))
            if isinstance(metadata, int)
            else get_dtype(inner_type)
        )
    if annotation in _SCALARS:
        return np.dtype(_SCALARS[annotation])
    fields = get_type_hints(annotation, include_extras=True)
    return np.dtype([(name, get_dtype(hint)) for name, hint in fields.items()], align=True)


def allocate_structs(cls: type, shape: int | tuple[int, ...]) -> StructArray:
    """Return a zero-filled array of `cls` structs with the given `shape`."""
    return np.zeros(shape, get_dtype(cls))


def copy_structs(rows: StructArray, cls: type | None = None) -> StructArray:
    """Copy `rows` as raw bytes, which is many times faster than NumPy's per-field copy.

    Pass `cls` for an unpickled array: each pickle creates a dtype object, and numba retains every one.
    """
    return np.ndarray(rows.shape, get_dtype(cls) if cls else rows.dtype, bytearray(rows.view(np.uint8).data))
