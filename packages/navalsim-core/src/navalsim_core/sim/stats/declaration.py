"""Stat declarations. Each stat is declared once, on the struct field that holds its effective value."""

from typing import Any

from attrs import evolve, field, frozen

from navalsim_core.sim.runtime.structs import get_dtype


@frozen
class Stat:
    """A tunable parameter. `name` ends with the unit, which applies to `low`, `high` and `Modifier.add`."""

    name: str
    low: float
    high: float
    meaning: str
    lever: str | None
    """The name of the lever that multiplies this stat, or None."""
    whole: bool = False
    """Whether the value is an integer, such as a number of men."""
    _neutral: float | None = field(default=None, repr=False)
    # name of the struct field, whose value is in SI units
    _field: str = field(default="", repr=False)


def stat(
    low: float,
    high: float,
    meaning: str,
    *,
    name: str = "",
    lever: str | None = None,
    neutral: float | None = None,
) -> Any:
    """Declare a field as a stat in [`low`, `high`]. Pass `name` if the data's unit differs from the field's.

    A stat added after release 0.1 needs a `neutral` value that disables its feature. It is the default for
    records that lack the stat, and the digest skips it.
    """
    return Stat(name, low, high, meaning, lever, neutral=neutral)


def get_stats(struct: type) -> dict[str, Stat]:
    """Return the stats declared on `struct`, keyed by public name."""
    dtype = get_dtype(struct)
    declared = {
        field_name: getattr(struct, field_name)
        for field_name in dtype.names or ()
        if hasattr(struct, field_name)
    }
    return {
        declaration.name or field_name: evolve(
            declaration,
            name=declaration.name or field_name,
            field=field_name,
            whole=dtype[field_name].kind == "i",
        )
        for field_name, declaration in declared.items()
    }
