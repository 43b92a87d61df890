"""A class's stats and their provenance, read from the data files without needing the compiled simulation."""

import re
from collections import Counter, defaultdict
from functools import lru_cache
from typing import Any

from attrs import frozen

from navalsim_core import Rules, ShipClass, Value

CONFIDENCES = {"H": "high", "M": "medium", "L": "low"}
GUESS, UNCITED, DERIVED = "G", "?", "D"

_MARKS = {"tuning guess": (GUESS, "The game’s own guess."), "citation needed": (UNCITED, "No source found.")}
_TITLE_END_PATTERN = re.compile(r';|,(?! ")')
_SOURCE_KEY_PATTERN = re.compile(r"\b[A-Z][A-Z0-9]+(?:-[A-Z0-9]+)*\b")


@frozen
class Provenance:
    mark: str
    """A key of `CONFIDENCES` for a cited value, else `GUESS`, `UNCITED` or `DERIVED`."""
    description: str


def mark_as_derived(derivation: str) -> Provenance:
    return Provenance(DERIVED, f"Derived: {derivation}")


def get_provenance(value: Value, rules: Rules) -> Provenance:
    """Return the provenance of `value`. One with a `game` override is a guess, whatever its base's source."""
    if value.source and value.confidence:
        titles = _get_source_titles(rules)
        mark, basis = value.confidence, f"{titles[value.source]}. Confidence {CONFIDENCES[value.confidence]}."
    else:
        mark, basis = _MARKS[str(value.mark)]
    description = expand_source_keys(f"{basis} {value.note or ''}".rstrip(), rules)
    if value.game is None:
        return Provenance(mark, description)
    reason = expand_source_keys(str(value.why), rules)
    return Provenance(GUESS, f"Changed for play from {value.base:g}: {reason} Originally: {description}")


def expand_source_keys(text: str, rules: Rules) -> str:
    """Replace each source key in `text` with the start of its title: the author, and any quoted article."""
    titles = _get_source_titles(rules)

    def expand_key(match: re.Match[str]) -> str:
        return _TITLE_END_PATTERN.split(titles.get(match[0], match[0]))[0]

    return _SOURCE_KEY_PATTERN.sub(expand_key, text)


@lru_cache(maxsize=1)
def _get_source_titles(rules: Rules) -> dict[str, str]:
    return {key.upper(): source["title"] for key, source in rules.data()["sources"]["sources"].items()}


_PARTICULARS = {
    "length_ft": ("Length on the gundeck", " ft"),
    "beam_ft": ("Beam", " ft"),
    "draught_ft": ("Draught", " ft"),
    "burthen_tons": ("Burthen", " tons"),
    "side_height_ft": ("Height of the side", " ft"),
    "side_thickness_in": ("Thickness of the side", " in"),
    "mast_height_ft": ("Height of the mast", " ft"),
    "sail_area_sq_yd": ("Sail area", " sq yd"),
    "complement": ("Complement", " men"),
    "best_speed_kn": ("Best speed", " kn"),
    "no_go_deg": ("Closest to the wind", "°"),
    "carry_kn": ("Most wind for full sail", " kn"),
}
"""The (label, unit) of each stat. `carry_kn` exists only under the Extended rules."""
_DECKS = {
    "forecastle": "Forecastle",
    "quarterdeck": "Quarterdeck",
    "upper": "Upper deck",
    "middle": "Middle deck",
    "lower": "Lower deck",
}
"""Deck labels, from the top deck down."""


@frozen
class StatValue:
    text: str
    provenance: Provenance


@frozen(order=True)
class Armament:
    """A gun weight and kind on one deck. Instances sort from the top deck down, then lightest first."""

    level: int
    pounds: float
    kind: str

    @property
    def deck(self) -> str:
        return list(_DECKS.values())[self.level]

    @property
    def calibre(self) -> str:
        return f"{self.pounds:g} lb {self.kind}"


def format_quantity(amount: float, unit: str) -> str:
    """Format `amount` and `unit`, with one decimal place below 200."""
    return f"{amount:,.{1 if amount < 200 else 0}f}".removesuffix(".0") + unit


def get_particulars(rules: Rules, ship: ShipClass) -> dict[str, StatValue]:
    values = _resolve_stats(rules, ship)
    return {
        label: StatValue(format_quantity(values[stat].used, unit), get_provenance(values[stat], rules))
        for stat, (label, unit) in _PARTICULARS.items()
        if stat in values
    }


def count_guns(rules: Rules, ship: ShipClass) -> dict[Armament, StatValue]:
    """Return the gun count of `ship` for each armament, including both batteries."""
    values = {(file, index): value for file, index, value in rules.values()}
    decks = {
        deck: (file, layout["guns"])
        for file, content in _get_class_files(rules, ship).items()
        for deck, layout in content.get("decks", {}).items()
        if "guns" in layout
    }
    counts = defaultdict(list)
    for deck, (file, groups) in decks.items():
        for key_path, group in enumerate(groups):
            armament = Armament(list(_DECKS).index(deck), group["pounds"], group["kind"].lower())
            counts[armament].append(values[file, f"decks.{deck}.guns[{key_path}].count"])
    return {armament: _sum_gun_counts(groups, rules) for armament, groups in counts.items()}


def get_totals(ship: ShipClass) -> dict[str, StatValue]:
    return {
        "Guns in all": StatValue(
            f"{ship.gun_count}", mark_as_derived("the sum of the guns on every deck, both sides.")
        ),
        "Weight of broadside": StatValue(
            format_quantity(ship.broadside_lb, " lb"),
            mark_as_derived("the sum of the shot of one side's guns."),
        ),
    }


def get_chasers(rules: Rules, ship: ShipClass) -> dict[str, StatValue]:
    """Return the count and calibre of the chase guns at each end of `ship` that has any."""
    values, pounds_by_end = _resolve_stats(rules, ship), defaultdict(list)
    for port in ship.chase_ports:
        pounds_by_end[port.end].append(ship.guns[port.gun].pounds)
    return {
        f"Shift to the {end}": StatValue(
            ", ".join(f"{count} × {pounds:g} lb" for pounds, count in Counter(calibres).items()),
            get_provenance(values[f"{end}_chasers"], rules),
        )
        for end, calibres in pounds_by_end.items()
    }


def _get_class_files(rules: Rules, ship: ShipClass) -> dict[str, Any]:
    """Return the content of each file in the `extend` chain of `ship`, by name, with its own last."""
    ships, keys = rules.data()["ships"], [ship.key]
    while parent := ships[keys[-1]].get("extend"):
        keys.append(parent.strip().lower())
    return {f"ships/{key}.json": ships[key] for key in reversed(keys)}


def _resolve_stats(rules: Rules, ship: ShipClass) -> dict[str, Value]:
    """Return the stats of `ship`. Its own override its parents', then its rig's, then the defaults."""
    ranks = {
        file: rank for rank, file in enumerate([f"rigs/{ship.rig}.json", *_get_class_files(rules, ship)], 1)
    }
    rows = [row for row in rules.values() if row[0] in ranks or "/" not in row[0]]
    rows.sort(key=lambda row: ranks.get(row[0], 0))
    return {key_path.removeprefix("stats."): value for _, key_path, value in rows}


def _sum_gun_counts(groups: list[Value], rules: Rules) -> StatValue:
    """Return the sum of the counts in `groups`, since a deck may list one calibre more than once."""
    sources = [get_provenance(group, rules) for group in groups]
    parts = " and ".join(
        f"{group.used:g} ({source.description})" for group, source in zip(groups, sources, strict=True)
    )
    combined = sources[0] if len(set(sources)) == 1 else mark_as_derived(f"the sum of {parts}.")
    return StatValue(f"{sum(group.used for group in groups):g}", combined)
