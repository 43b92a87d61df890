"""Extraction of numeric tables from data files, and detection of transformed copies."""

import csv
import functools
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any

import numpy as np
from attrs import frozen
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from navalsim_core import NavalsimError
from navalsim_tools.cleanroom.project import is_json, parse_json

KeyPath = tuple[str | int, ...]
"""A file name, followed by each key or index that leads to a number."""

_MIN_VALUES = 5  # tables with fewer distinct values often match by coincidence
_MIN_OFFSET_VALUES = 7
_MIN_RESAMPLE_LENGTH = 8
_VALUE_TOLERANCE = 0.01  # relative to each value; allows for rounding after rescaling
_SPREAD_TOLERANCE = 0.03  # relative to the table's range, so nearly flat tables do not match
_MAX_MAGNITUDE = 1e100
_SPREADSHEET_SUFFIXES = (".csv", ".tsv", ".pol")
_DELIMITERS_TO_COMMAS = str.maketrans(";\t", ",,")  # polar files use either delimiter


@frozen(eq=False)
class Table:
    """Numbers whose key paths differ in one key: a list, a row, a column, or one field across files."""

    file: str
    name: str
    values: NDArray[np.float64]
    """In list order if `is_list`; otherwise sorted, because key order is arbitrary."""
    is_list: bool


def format_key_path(keys: Sequence[str | int]) -> str:
    return ".".join(f"[{key}]" if isinstance(key, int) else key for key in keys).replace(".[", "[")


def extract_numbers(files: Mapping[str, str]) -> dict[KeyPath, float]:
    """Return every number in the JSON and spreadsheet files among `files`, keyed by key path."""
    numbers: dict[KeyPath, float] = {}
    for file, text in files.items():
        if is_json(file):
            numbers.update(_walk_numbers(parse_json(file, text), (file,)))
        elif file.lower().endswith(_SPREADSHEET_SUFFIXES):
            numbers.update(_walk_numbers(_parse_cells(file, text), (file,)))
    return numbers


def _parse_cells(file: str, text: str) -> list[list[str]]:
    try:
        return list(csv.reader(text.translate(_DELIMITERS_TO_COMMAS).splitlines()))
    except csv.Error as error:
        raise NavalsimError(f"{file}: is not a table: {error}; look for an unclosed quotation mark") from None


def _walk_numbers(item: Any, key_path: KeyPath) -> Iterator[tuple[KeyPath, float]]:
    if isinstance(item, dict | list):
        for key, child in item.items() if isinstance(item, dict) else enumerate(item):
            yield from _walk_numbers(child, (*key_path, key))
    elif not isinstance(item, bool):
        try:
            number = float(item)
        except TypeError, ValueError, OverflowError:
            return
        if abs(number) < _MAX_MAGNITUDE:
            yield key_path, number


def extract_tables(numbers: Mapping[KeyPath, float]) -> list[Table]:
    columns: dict[tuple[KeyPath, bool], list[float]] = defaultdict(list)
    for (file, *keys), number in numbers.items():
        columns[(str(PurePosixPath(str(file)).with_name("*")), *keys), False].append(number)
        for index, key in enumerate(keys):
            is_list = isinstance(key, int)
            pattern = (file, *keys[:index], "[*]" if is_list else "*", *keys[index + 1 :])
            columns[pattern, is_list].append(number)
    tables = [
        Table(str(file), format_key_path(keys), np.array(values if is_list else sorted(values)), is_list)
        for ((file, *keys), is_list), values in columns.items()
        if len(set(values)) >= _MIN_VALUES
    ]
    return [table for table in tables if not _is_axis(table.values)]


def _is_axis(values: NDArray[np.float64]) -> bool:
    """Return True if `values` are evenly spaced. All such tables are rescaled copies of one another."""
    return math.isclose(np.diff(values).min(), np.diff(values).max(), rel_tol=_SPREAD_TOLERANCE)


def find_copies(tables: Sequence[Table], references: Sequence[Table]) -> Iterator[tuple[Table, Table]]:
    """Yield each matching pair from `tables` and `references`, whichever of the two is longer."""
    yield from _match_tables(tables, references)
    yield from ((table, reference) for reference, table in _match_tables(references, tables))


def _match_tables(tables: Sequence[Table], others: Sequence[Table]) -> Iterator[tuple[Table, Table]]:
    @functools.cache
    def stack_variants(length: int) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        rows = [np.empty((0, length)), *(_make_variants(other, length) for other in others)]
        return np.repeat(np.arange(len(others)), [len(block) for block in rows[1:]]), np.concatenate(rows)

    for table in sorted(tables, key=lambda table: len(table.values)):
        other_indices, rows = stack_variants(len(table.values))
        for other_index in np.unique(other_indices[_match_rows(table.values, rows)]):
            yield table, others[other_index]


def _make_variants(table: Table, length: int) -> NDArray[np.float64]:
    """Return the variants of `table` with `length` values: whole, sliced or resampled, and each reversed."""
    values = table.values
    rows = [np.empty((0, length))]
    if len(values) == length:
        rows += [values[None], np.sort(values)[None]]
    elif len(values) > length and table.is_list:
        rows.append(sliding_window_view(values, length))
        if length >= _MIN_RESAMPLE_LENGTH:
            rows.append(np.interp(np.linspace(0, 1, length), np.linspace(0, 1, len(values)), values)[None])
    return np.concatenate([*rows, *(block[:, ::-1] for block in rows)])


def _match_rows(values: NDArray[np.float64], rows: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Return a mask of the `rows` that equal `values` after scaling, plus an offset if long enough."""
    tolerances = np.minimum(_VALUE_TOLERANCE * abs(values), _SPREAD_TOLERANCE * np.ptp(values))
    tolerances[values == 0] = tolerances[values != 0].min()
    mask = _fit_scale(values, rows, tolerances)
    if len(set(values)) >= _MIN_OFFSET_VALUES:
        weights = tolerances**-2 / (tolerances**-2).sum()
        mask |= _fit_scale(values - values @ weights, rows - (rows @ weights)[:, None], tolerances)
    return mask


def _fit_scale(
    values: NDArray[np.float64], rows: NDArray[np.float64], tolerances: NDArray[np.float64]
) -> NDArray[np.bool_]:
    """Fit each row's scale by weighted least squares, and return a mask of the rows within `tolerances`."""
    expected, actual = values / tolerances, rows / tolerances
    scales = actual @ expected / np.maximum((actual**2).sum(axis=1), np.finfo(float).tiny)
    return np.asarray((abs(scales[:, None] * actual - expected) <= 1).all(axis=1))
