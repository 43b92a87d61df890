"""Parsing and formatting of lineup strings, which list one side's ships: `frigate@hard@gunner+2*brig`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from navalsim_core import GRADES, NavalsimError, Rules, ShipSetup, load_rules
from navalsim_tools.data_files import match_choice
from navalsim_tools.pace.captains import DEFAULT_GRADE

MAX_SHIPS = 8
"""The maximum number of ships per side, as in a battle link."""


class LineupShip(NamedTuple):
    ship_class: str
    grade: str = DEFAULT_GRADE
    officers: tuple[str, ...] = ()


def _split_lineup(lineup: str) -> Iterator[list[str]]:
    """Yield each ship of `lineup` as its unvalidated class name followed by its `@` tags."""
    for part in lineup.split("+"):
        match = re.fullmatch(r"\s*(\d{1,3})\s*[*×](.*)", part)
        count, ship = (int(match[1]), match[2]) if match else (1, part)
        yield from [ship.split("@")] * count


def _make_ship(ship_class: str, tags: Sequence[str]) -> LineupShip:
    grade, *others = [tag for tag in tags if tag in GRADES] or [DEFAULT_GRADE]
    if others:
        raise NavalsimError(f"a {ship_class} is marked as both {grade} and {others[0]}; keep one")
    return LineupShip(ship_class, grade, tuple(tag for tag in tags if tag not in GRADES))


def parse_lineup(lineup: str) -> list[LineupShip]:
    """Return the ships of the normalized string `lineup`, from van to rear."""
    return [_make_ship(name, tags) for name, *tags in _split_lineup(lineup)]


def format_lineup(ships: Iterable[LineupShip]) -> str:
    runs = ((ship, len(list(group))) for ship, group in groupby(ships))
    return "+".join(
        f"{count}*" * (count > 1) + "@".join([name, *[grade] * (grade != DEFAULT_GRADE), *officers])
        for (name, grade, officers), count in runs
    )


def normalize_lineup(text: str, rules: Rules) -> str:
    """Validate the user-typed lineup `text` against `rules`, and return its canonical spelling."""
    tokens = list(_split_lineup(text))
    if not 1 <= len(tokens) <= MAX_SHIPS:
        raise NavalsimError(f"{text.strip()[:60]!r} is {len(tokens)} ships; give a side 1 to {MAX_SHIPS}")
    ships = [
        _make_ship(match_choice(name, rules.classes, "class"), [_normalize_tag(tag, rules) for tag in tags])
        for name, *tags in tokens
    ]
    for ship in ships:
        # raises on too many or duplicate officers
        ShipSetup(ship.ship_class, "crown", officers=ship.officers)
    return format_lineup(ships)


def _normalize_tag(tag: str, rules: Rules) -> str:
    if rules.officers:
        return match_choice(tag, [*GRADES, *rules.officers], "grade or officer")
    if tag.strip().lower() in load_rules(ruleset="extended").officers:
        raise NavalsimError(f"the {tag.strip().lower()} is an officer; add --rules extended")
    return match_choice(tag, GRADES, "grade")
