"""Argument validation: each `parse_` function returns the normalized value or raises `NavalsimError`.

Each `create_` function returns an attrs field that applies one. If its `default` is None, None is valid.
"""

import contextlib
import math
import os
import re
from collections.abc import Callable, Collection, Iterable
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from navalsim_core.errors import NavalsimError, quote_value


def to_kebab_case(name: str) -> str:
    """Return `name` in lower case with hyphens: "Fire at Will" and "FIRE_AT_WILL" give "fire-at-will"."""
    return re.sub(r"[\s_]+", "-", name.strip().lower())


def _strip_separators(name: str) -> str:
    return to_kebab_case(name).replace("-", "")


def parse_choice(value: object, choices: Collection[str], label: str, error_suffix: str = "") -> str:
    """Return the member of `choices` that matches `value`, ignoring letter case and word separators."""
    if isinstance(value, str):
        if (lowered := value.strip().lower()) in choices:
            return lowered
        for normalize in (to_kebab_case, _strip_separators):
            for choice in choices:
                if normalize(choice) == normalize(value):
                    return choice
    raise NavalsimError(
        f"unknown {label} {quote_value(value)}; choose from {', '.join(choices)}{error_suffix}"
    )


def parse_float(value: object, label: str, low: float = -math.inf, high: float = math.inf) -> float:
    """Return `value` as a finite float in [`low`, `high`]."""
    value = _unwrap_scalar(value)
    if isinstance(value, Real) and not isinstance(value, bool):
        with contextlib.suppress(OverflowError):  # an int too large for a float
            if math.isfinite(result := float(value)) and low <= result <= high:
                return result
    range_text = f" from {low:g} to {high:g}" if math.isfinite(high) else ""
    raise NavalsimError(f"{label} must be a finite number{range_text}, not {quote_value(value)}")


def parse_int(value: object, label: str, low: int, high: int) -> int:
    """Return `value` as an int in [`low`, `high`]."""
    value = _unwrap_scalar(value)
    if isinstance(value, Integral) and not isinstance(value, bool) and low <= int(value) <= high:
        return int(value)
    raise NavalsimError(f"{label} must be a whole number from {low} to {high}, not {quote_value(value)}")


def parse_ship_index(value: object, ship_count: int) -> int:
    return parse_int(value, "a ship's index", 0, ship_count - 1)


def parse_items[T](values: Iterable[T], cls: type[T], label: str) -> tuple[T, ...]:
    """Return `values` as a tuple of instances of `cls`."""
    items = tuple(values) if isinstance(values, Iterable) else None
    if items is None or not all(isinstance(item, cls) for item in items):
        raise NavalsimError(f"{label} must be a list of {cls.__name__}, not {quote_value(values)}")
    return items


def parse_bool(value: object, label: str) -> bool:
    """Return `value` as a bool. Strings are rejected, because "off" is truthy."""
    if not isinstance(value, str) and getattr(value, "ndim", 0) == 0 and value in (True, False):
        return bool(value)
    raise NavalsimError(f"{label} must be true or false, not {quote_value(value)}")


def parse_path(value: object, label: str) -> Path:
    """Return `value` as a `Path`. Reject an empty string, which would mean the current directory."""
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    if isinstance(text, str) and text and "\0" not in text:
        return Path(text)
    raise NavalsimError(f"{label} must be a path, not {quote_value(value)}")


def create_choice_field(choices: Collection[str], label: str, **options: Any) -> Any:
    """Return a field for one of `choices`, which schemas and command packing read from its metadata."""
    options["metadata"] = {"choices": choices}
    return _create_field(lambda value, _: parse_choice(value, choices, label), options)


def create_float_field(low: float = -math.inf, high: float = math.inf, **options: Any) -> Any:
    return _create_field(lambda value, name: parse_float(value, name, low, high), options)


def create_int_field(low: int, high: int, **options: Any) -> Any:
    return _create_field(lambda value, name: parse_int(value, name, low, high), options)


def create_bool_field(**options: Any) -> Any:
    return _create_field(parse_bool, options)


def _create_field(parse: Callable[[Any, str], Any], options: dict[str, Any]) -> Any:
    is_optional = options.get("default", attrs.NOTHING) is None

    def convert(value: Any, field: attrs.Attribute[Any]) -> Any:
        return None if is_optional and value is None else parse(value, field.name)

    return attrs.field(converter=attrs.Converter(convert, takes_field=True), **options)


def _unwrap_scalar(value: object) -> object:
    """Return the item of a 0-dimensional array, such as `np.where` returns, or else `value` unchanged."""
    return value.item() if isinstance(value, np.ndarray) and not value.ndim else value
