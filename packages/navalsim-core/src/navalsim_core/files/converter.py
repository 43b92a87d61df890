"""Strict decoding of plain data to attrs classes and dataclasses. Each error names the key path."""

import difflib
import inspect
import sys
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import is_dataclass
from functools import partial
from numbers import Integral
from typing import Any, get_args, get_origin

import attrs
import cattrs
import cattrs.cols
import cattrs.gen
from cattrs.errors import AttributeValidationNote, BaseValidationError, IterableValidationNote

from navalsim_core.errors import NavalsimError, quote_value
from navalsim_core.validation import parse_bool, parse_float, parse_int

_MAX_INT = 2**63 - 1
_MAX_MATCHED_LENGTH = 200
_MAX_LISTED_CHOICES = 25
_TYPE_DESCRIPTIONS = {int: "a whole number", float: "a number", str: "text", bool: "true or false"}
_OBJECT_DESCRIPTION = "an object of named fields"

_Hook = Callable[[Any, Any], Any]


def suggest_choice(name: object, choices: Iterable[str]) -> str:
    """Return advice for the unknown `name`: the closest of `choices`, or the full list if it is short."""
    names = list(choices)
    cutoff = 0.6 if len(names) <= _MAX_LISTED_CHOICES else 0
    matches = difflib.get_close_matches(
        str(name).strip().lower()[:_MAX_MATCHED_LENGTH], names, n=1, cutoff=cutoff
    )
    return f"did you mean {matches[0]}?" if matches else f"choose from {', '.join(names)}"


def check_keys(keys: Iterable[object], known_keys: Collection[str]) -> None:
    for key in keys:
        if key not in known_keys:
            raise NavalsimError(f"unknown key {quote_value(key)}; {suggest_choice(key, known_keys)}")


def _has_origin(origin: type, cls: object) -> bool:
    return get_origin(cls) is origin


class Decoder:
    """Converts parsed JSON or TOML to an attrs class or a dataclass, by the types of its fields.

    It rejects unknown keys, missing keys, wrong types, non-finite numbers and negative integers. For files
    that people edit, it trims strings and accepts 3.0 as an int. For a wire protocol, `exact` converts no
    value, and limits numbers to [0, `max_number`]. `max_tuple_length` limits each `tuple[T, ...]` field.
    """

    def __init__(
        self, *, exact: bool = False, max_number: float = _MAX_INT, max_tuple_length: int = sys.maxsize
    ) -> None:
        self._max_number, self._max_tuple_length = max_number, max_tuple_length
        # By default cattrs coerces "12" and true to numbers, and a string to a list. These hooks reject them.
        self._converter = converter = cattrs.Converter()
        for cls, hook in _FILE_HOOKS.items():
            converter.register_structure_hook(cls, self._create_exact_hook(cls) if exact else hook)
        register_factory = converter.register_structure_hook_factory
        register_factory(lambda cls: attrs.has(cls) or is_dataclass(cls), self._create_class_hook)
        register_factory(partial(_has_origin, dict), self._create_dict_hook)
        register_factory(partial(_has_origin, list), self._create_list_hook)
        register_factory(lambda cls: get_args(cls)[1:] == (...,), self._create_tuple_hook)

    def decode[T](self, data: object, cls: type[T], location: object) -> T:
        """Return `data` as a `cls`, or raise a `NavalsimError` whose message starts with `location`."""
        try:
            return self._converter.structure(data, cls)
        except (BaseValidationError, NavalsimError) as error:
            key_path, message = _find_first_error(error, "")
            raise NavalsimError(f"{location}: {key_path}{': ' if key_path else ''}{message}") from None

    def _create_exact_hook(self, cls: type) -> _Hook:
        is_number, max_number = cls in (int, float), self._max_number
        types = (cls, int) if is_number else (cls,)
        expected = _TYPE_DESCRIPTIONS[cls] + f" from 0 to {max_number:g}" * is_number

        def structure_exact(value: Any, _: object) -> Any:
            if type(value) not in types or (is_number and not 0 <= value <= max_number):
                raise NavalsimError(f"must be {expected}, not {quote_value(value)}")
            return value

        return structure_exact

    def _create_class_hook(self, cls: Any) -> _Hook:
        base_hook = cattrs.gen.make_dict_structure_fn(cls, self._converter)
        parameters = dict(inspect.signature(cls).parameters)
        required = [name for name, parameter in parameters.items() if parameter.default is parameter.empty]
        description = getattr(cls, "_FORMAT_DESCRIPTION", _OBJECT_DESCRIPTION)

        def structure_instance(data: Any, _: object) -> Any:
            check_keys(_require_type(data, (dict, Mapping), description), parameters)
            for name in required:
                if name not in data:
                    raise NavalsimError(f"{name} is missing; add it")
            return base_hook(data, cls)

        return structure_instance

    def _create_dict_hook(self, cls: Any) -> _Hook:
        base_hook = cattrs.cols.mapping_structure_factory(cls, self._converter)
        return lambda data, _: base_hook(_require_type(data, Mapping, _OBJECT_DESCRIPTION), cls)

    def _create_list_hook(self, cls: Any) -> _Hook:
        if get_args(cls)[0] is Any:
            return lambda data, _: list(_require_type(data, (list, tuple), "a list"))
        base_hook = cattrs.cols.list_structure_factory(cls, self._converter)
        return lambda data, _: base_hook(_require_type(data, (list, tuple), "a list"), cls)

    def _create_tuple_hook(self, cls: Any) -> _Hook:
        list_hook = self._create_list_hook(cls)

        def structure_tuple(data: Any, _: object) -> tuple[Any, ...]:
            if isinstance(data, list) and len(data) > self._max_tuple_length:
                raise NavalsimError(f"must have at most {self._max_tuple_length} entries, not {len(data)}")
            return tuple(list_hook(data, cls))

        return structure_tuple


def _find_first_error(error: BaseException, key_path: str) -> tuple[str, str]:
    if not isinstance(error, BaseValidationError):
        return key_path, str(error)
    inner = error.exceptions[0]
    for note in getattr(inner, "__notes__", ()):
        if isinstance(note, AttributeValidationNote):
            key_path += f".{note.name}"
        elif isinstance(note, IterableValidationNote):
            key = note.index if str(note.index).isprintable() else quote_value(note.index)
            key_path += f"[{key}]" if isinstance(key, int) else f".{key}"
    return _find_first_error(inner, key_path.removeprefix("."))


def _structure_int(value: Any, _: object) -> int:
    """Return `value` as a non-negative int. 3.0 is accepted, because JSON does not distinguish it from 3."""
    integer = int(value) if isinstance(value, float) and value.is_integer() else value
    if isinstance(integer, bool) or not isinstance(integer, Integral) or int(integer) < 0:
        raise NavalsimError(f"the value must be a whole number from 0 up, not {quote_value(value)}")
    return parse_int(integer, "the value", 0, _MAX_INT)


def _require_type[T](value: T, expected_type: type | tuple[type, ...], description: str) -> T:
    if not isinstance(value, expected_type):
        raise NavalsimError(f"must be {description}, not {quote_value(value)}")
    return value


_FILE_HOOKS: dict[type, _Hook] = {
    float: lambda value, _: parse_float(value, "the value"),
    int: _structure_int,
    bool: lambda value, _: parse_bool(value, "the value"),
    str: lambda value, _: _require_type(value, str, "text").strip(),
}
_FILE_DECODER = Decoder()
CONVERTER = _FILE_DECODER._converter
"""The file decoder's cattrs converter, on which core registers the hooks of its own types."""
structure_data = _FILE_DECODER.decode
