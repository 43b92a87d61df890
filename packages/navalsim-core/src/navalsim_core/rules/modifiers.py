"""Stat modifiers: effective = (base + adds) × multipliers. No other code changes a stat."""

from collections.abc import Iterable

from attrs import field, frozen

from navalsim_core.errors import NavalsimError, is_display_safe, quote_value
from navalsim_core.files.converter import CONVERTER, suggest_choice
from navalsim_core.rules.loading.catalogue import Catalogue
from navalsim_core.rules.loading.migrations import drop_retired_stats
from navalsim_core.rules.loading.sourced_value import Value
from navalsim_core.rules.loading.stat_registry import STATS, WORLD_STATS
from navalsim_core.sim.stats.declaration import Stat
from navalsim_core.validation import create_float_field, parse_float


def parse_stat_name(name: str) -> str:
    """Return the ship or gun stat that `name` matches, ignoring letter case."""
    key = name.strip().lower() if isinstance(name, str) else ""
    if key in STATS:
        return key
    if key in WORLD_STATS:
        raise NavalsimError(f"{key} is a world stat, not a ship stat; change it in world.json")
    raise NavalsimError(f"unknown stat {quote_value(name)}; {suggest_choice(name, STATS)}")


def _parse_source(text: str) -> str:
    if not isinstance(text, str):
        raise NavalsimError(f"a modifier's source must be text, not {quote_value(text)}")
    return text


@frozen
class Modifier:
    """A change to one `stat` of one ship, labelled with its `source`. A gun stat changes for all its guns.

    `add` is in the unit that the stat's name ends with.

    >>> Modifier("reload_s", multiply=0.9, source="gunner")
    Modifier(stat='reload_s', add=0.0, multiply=0.9, source='gunner')
    """

    stat: str = field(converter=parse_stat_name)
    add: float = create_float_field(default=0.0, kw_only=True)
    multiply: float = create_float_field(default=1.0, kw_only=True)
    source: str = field(default="", converter=_parse_source, kw_only=True)


def _structure_modifiers(rows: object, _: object) -> tuple[Modifier, ...]:
    """Read the modifiers of a saved scene or lesson, omitting each that names a retired stat."""

    def is_current(row: object) -> bool:
        stat = row.get("stat") if isinstance(row, dict) else None
        return not isinstance(stat, str) or bool(drop_retired_stats([stat], "modifiers"))

    current = list(filter(is_current, rows)) if isinstance(rows, list) else rows
    return tuple(CONVERTER.structure(current, list[Modifier]))


CONVERTER.register_structure_hook_func(lambda cls: cls == tuple[Modifier, ...], _structure_modifiers)


@frozen
class Explanation:
    """A stat's base value and the modifiers giving its effective value, in the unit of its name's suffix."""

    stat: str
    meaning: str
    base: float
    citation: str
    """The base's source and confidence, or "tuning guess", or "citation needed"."""
    modifiers: tuple[Modifier, ...]
    """In order of application: the game value, the lever, the ship's modifiers, and rig damage or morale."""

    @property
    def effective(self) -> float:
        total = self.base
        for modifier in self.modifiers:
            total += modifier.add
        for modifier in self.modifiers:
            total *= modifier.multiply
        return int(total + 0.5) if STATS[self.stat].whole else total

    def __str__(self) -> str:
        lines = [f"{self.stat}: {self.meaning}", f"  base {self.base:g}: {self.citation}"]
        for modifier in self.modifiers:
            change = f"{modifier.add:+g} " * (modifier.add != 0) + f"×{modifier.multiply:g}" * (
                modifier.multiply != 1 or modifier.add == 0
            )
            lines.append(f"  {change.strip()}: {modifier.source or 'a modifier'}")
        return "\n".join([*lines, f"  effective {self.effective:g}"])


def build_explanation(
    catalogue: Catalogue, ship_class: str | None, stat: Stat, value: Value, modifiers: Iterable[Modifier]
) -> Explanation:
    """Return the `Explanation` of `stat` for `ship_class`. Raise if the effective value is out of range."""
    applied = []
    if value.game is not None:
        source = f"game value, {value.when}: {value.why}"
        applied.append(Modifier(stat.name, add=value.game - value.base, source=source))
    if stat.lever:
        lever = catalogue.get_lever_values(ship_class)[stat.lever]
        applied.append(Modifier(stat.name, multiply=lever.used, source=f"lever {stat.lever}"))
    applied += [modifier for modifier in modifiers if modifier.stat == stat.name]
    explanation = Explanation(
        stat.name, stat.meaning, value.base, _format_citation(catalogue, value), tuple(applied)
    )
    sources = " and ".join(
        modifier.source if is_display_safe(modifier.source) and modifier.source else "a modifier"
        for modifier in applied
    )
    try:
        effective = explanation.effective
    except OverflowError, ValueError:
        effective = float("inf")
    parse_float(effective, f"{ship_class or 'a gun'}: {stat.name}, after {sources},", stat.low, stat.high)
    return explanation


def _format_citation(catalogue: Catalogue, value: Value) -> str:
    titles = (
        source.title for key, source in catalogue.sources.sources.items() if key.upper() == value.source
    )
    citation = value.mark or f"{next(titles)} (confidence {value.confidence})"
    return f"{citation}. {value.note}" if value.note else citation
