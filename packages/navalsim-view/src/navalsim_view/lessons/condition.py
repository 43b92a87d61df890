"""Parses and evaluates lesson conditions: comparisons joined by "and". They are never executed as code."""

import difflib
import math
import operator
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from navalsim_core import NavalsimError
from navalsim_view.lessons.variables import VARIABLES, ConditionContext, ConditionVariable

_OPERATORS = {"<=": operator.le, ">=": operator.ge, "!=": operator.ne, "<": operator.lt, ">": operator.gt,
          "==": operator.eq, "=": operator.eq}  # fmt: skip
_COMPARISON_PATTERN = re.compile(rf"([\w.]+)\s*({'|'.join(_OPERATORS)})\s*(\S+)")
_BOOLEANS = {"true": True, "false": False}


class _Comparison(NamedTuple):
    name: str
    compare: Callable[[Any, Any], bool]
    value: float | bool | str


class Condition:
    """A parsed `text` such as "speed_kn > 4 and port.order = load". With no `text`, it is always true."""

    def __init__(self, text: str | None = None) -> None:
        clauses = [] if text is None else re.split(r"\sand\s", text.lower())
        self._comparisons = [_parse_comparison(clause.strip()) for clause in clauses]

    def evaluate(self, context: ConditionContext) -> bool:
        return all(
            (actual := VARIABLES[name].getter(context)) is not None and compare(actual, value)
            for name, compare, value in self._comparisons
        )

    def has_variable_prefix(self, prefix: str) -> bool:
        return any(comparison.name.startswith(prefix) for comparison in self._comparisons)


def suggest_name(name: str, choices: list[str]) -> str:
    """Return a "did you mean" message with the entry of `choices` that is closest to `name`."""
    return f"did you mean {difflib.get_close_matches(name, choices, n=1, cutoff=0)[0]}?"


def _parse_comparison(text: str) -> _Comparison:
    if not (match := _COMPARISON_PATTERN.fullmatch(text)):
        raise NavalsimError(
            f'invalid comparison {text!r}; expected comparisons such as "speed_kn > 4", joined by "and"'
        )
    name, symbol, literal = match.groups()
    if name not in VARIABLES:
        raise NavalsimError(f"unknown variable {name!r}; {suggest_name(name, list(VARIABLES))}")
    if VARIABLES[name].value_type is not float and symbol not in ("=", "==", "!="):
        raise NavalsimError(f"{name} is not a number; compare it with = or !=")
    return _Comparison(name, _OPERATORS[symbol], _parse_literal(name, VARIABLES[name], literal.strip("'\"")))


def _parse_literal(name: str, variable: ConditionVariable, literal: str) -> float | bool | str:
    if variable.value_type is float:
        if not re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)", literal) or not math.isfinite(float(literal)):
            raise NavalsimError(f"invalid value {literal!r} for {name}; expected a number such as 4.5")
        return float(literal)
    choices = variable.value_type if isinstance(variable.value_type, tuple) else tuple(_BOOLEANS)
    if literal not in choices:
        raise NavalsimError(f"invalid value {literal!r} for {name}; choose from {', '.join(choices)}")
    return _BOOLEANS.get(literal, literal)
