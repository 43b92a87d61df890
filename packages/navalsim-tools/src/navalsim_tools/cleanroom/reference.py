"""Comparison of the project's tables and single values with those in a reference directory."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal

from attrs import evolve

from navalsim_tools.cleanroom.project import Violation, get_line_number
from navalsim_tools.cleanroom.tables import (
    KeyPath,
    extract_numbers,
    extract_tables,
    find_copies,
    format_key_path,
)

RULES = ("table", "value")

_NUMBER = re.compile(r"(?<![\w.])(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?(?:[eE][-+]?\d{1,2})?(?!\w|\.\d)")
_MIN_DATA_DIGITS = 3  # significant digits; values with fewer match by coincidence
_MIN_TEXT_DIGITS = 4
_YEARS = range(1600, 2100)
_GENERIC_KEYS = ("base", "game")


class ProjectNumbers:
    """All numbers in the project's data files, and the distinctive ones in its code and docs."""

    def __init__(self, data_files: Mapping[str, str], other_files: Mapping[str, str]) -> None:
        numbers = {
            key_path: number
            for key_path, number in extract_numbers(data_files).items()
            if key_path[1:] != ("format",)
        }
        self._tables = {
            table: Violation("table", table.file, table.name) for table in extract_tables(numbers)
        }
        self._values: list[tuple[Violation, float, str]] = [
            (
                Violation("value", str(key_path[0]), f"{format_key_path(key_path[1:])} = {number:.12g}"),
                number,
                _get_field_name(key_path),
            )
            for key_path, number in numbers.items()
            if not isinstance(key_path[-1], int)
        ]
        self._values += [
            (Violation("value", file, f"{number:.12g}", line=get_line_number(text, offset)), number, "")
            for file, text in other_files.items()
            for offset, number in _find_numbers(text)
            if _count_digits(number) >= _MIN_TEXT_DIGITS and number not in _YEARS
        ]

    def get_possible_violations(self) -> set[Violation]:
        """Return every violation that a reference could cause. Other allowlist entries are stale."""
        return {*self._tables.values(), *(violation for violation, _, _ in self._values)}

    def find_matches(self, reference: Mapping[str, str]) -> Iterator[Violation]:
        numbers = extract_numbers(reference)
        for table, other in find_copies(list(self._tables), extract_tables(numbers)):
            advice = f"has the shape of {other.name} in the reference's {other.file}"
            yield evolve(self._tables[table], advice=advice)

        by_value = {number: file for file, text in reference.items() for _, number in _find_numbers(text)}
        by_value |= {abs(number): str(key_path[0]) for key_path, number in numbers.items()}
        by_name = {
            (_get_field_name(key_path), number): str(key_path[0]) for key_path, number in numbers.items()
        }
        for violation, number, name in self._values:
            is_distinctive = _count_digits(number) >= _MIN_DATA_DIGITS
            file = by_value.get(abs(number)) if is_distinctive else by_name.get((name, number))
            if file and number not in (0, 1):
                yield evolve(violation, advice=f"is also in the reference's {file}")


def _find_numbers(text: str) -> Iterator[tuple[int, float]]:
    return ((match.start(), float(match[0].replace(",", ""))) for match in _NUMBER.finditer(text))


def _count_digits(number: float) -> int:
    return len(Decimal(repr(number)).normalize().as_tuple().digits)


def _get_field_name(key_path: KeyPath) -> str:
    """Return the last field name in `key_path`, normalized so that `reload_s` equals `ReloadS`."""
    names = [key for key in key_path if isinstance(key, str) and key not in _GENERIC_KEYS]
    return re.sub(r"[\W_]", "", names[-1]).lower()
