"""The battle link format: `navalsim://battle?crown=frigate:player,brig&cabal=frigate:hard&seed=7`."""

import re
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

import numpy as np

from navalsim_core.battle.setup.conditions import LIMITS, STARTS, Conditions
from navalsim_core.battle.setup.link_text import extract_query
from navalsim_core.captain.stats import DEFAULT_GRADE, GRADES
from navalsim_core.errors import NavalsimError, quote_value
from navalsim_core.rules.loading.overlays import LAUNCH
from navalsim_core.rules.rules import Rules, load_rules, parse_ruleset
from navalsim_core.sim.enums import SIDES, WEATHERS
from navalsim_core.validation import parse_choice, to_kebab_case

_MAX_SHIPS_PER_SIDE = 8
MAX_LINK_SEED = 2**32 - 1


class LinkShip(NamedTuple):
    """The fields of a `ShipSetup` that a link can encode."""

    ship_class: str
    side: str
    commander: str
    grade: str
    officers: tuple[str, ...]


class ParsedLink(NamedTuple):
    ships: list[LinkShip]  # Crown ships first
    seed: int
    ruleset: str
    conditions: Conditions


_PREFIX = "navalsim://battle?"
_EXAMPLE = f"{_PREFIX}crown=frigate:player&cabal=frigate"
_COMMANDERS = ("player", "npc")
_NUMERIC_KEYS = {"wind": "wind_kn", "from": "wind_from_deg", "range": "range_yd", "hour": "hour"}
_CONDITION_KEYS = _NUMERIC_KEYS | {"weather": "weather", "start": "start"}
_MAX_LENGTH = 4000
_KEYWORDS = (*_COMMANDERS, *GRADES, *WEATHERS, *STARTS, LAUNCH, "extended")


def parse_link(text: str, rules: Rules) -> ParsedLink:
    fields = _extract_fields(text, rules)
    ruleset = parse_ruleset(fields.get("rules", LAUNCH))
    rules = rules.under(ruleset)
    link = _parse_fields(fields, ruleset, rules.officers)
    advice = partial(_suggest_ruleset, fields)
    ships = [ship._replace(ship_class=rules._parse_class_key(ship.ship_class, advice)) for ship in link.ships]
    return link._replace(ships=ships)


def _suggest_ruleset(fields: dict[str, str], ruleset: str) -> str:
    """Return the edit that makes a link with `fields` select `ruleset`."""
    return f"change rules to {ruleset}" if "rules" in fields else f"add &rules={ruleset}"


def _parse_fields(fields: dict[str, str], ruleset: str, officers: Collection[str]) -> ParsedLink:
    ships = [ship for side in SIDES for ship in _parse_side(side, fields, officers)]
    player_count = sum(ship.commander == "player" for ship in ships)
    if player_count > 1:
        raise NavalsimError(f"the link marks {player_count} ships as Player; keep :player on only one")
    seed = fields.get("seed", "0")
    if not re.fullmatch(r"[0-9]{1,20}", seed) or int(seed) > MAX_LINK_SEED:
        raise NavalsimError(
            f"the link's seed must be a whole number from 0 to {MAX_LINK_SEED}, not {quote_value(seed)}"
        )
    return ParsedLink(ships, int(seed), ruleset, _parse_conditions(fields, ruleset))


def _parse_conditions(fields: dict[str, str], ruleset: str) -> Conditions:
    values: dict[str, Any] = {key: text for key, text in fields.items() if key in _CONDITION_KEYS}
    if values and ruleset == LAUNCH:
        hint = _suggest_ruleset(fields, "extended")
        raise NavalsimError(f"the launch rules offer no choice of {next(iter(values))}; {hint}")
    for key in values.keys() & _NUMERIC_KEYS:
        values[key] = _parse_number(key, values[key])
    return Conditions(**{_CONDITION_KEYS[key]: value for key, value in values.items()})


def _parse_number(key: str, text: str) -> float:
    """Parse `12`, `12.5` or `1,500`, and for `hour` also `18:30`."""
    if key == "hour" and (clock := re.fullmatch(r"([0-9]{1,2}):([0-5][0-9])", text)):
        return int(clock[1]) + int(clock[2]) / 60
    if re.fullmatch(r"([0-9]+|[1-9][0-9]{0,2}(,[0-9]{3})+)(\.[0-9]+)?", text):
        return float(text.replace(",", ""))
    low, high = LIMITS[_NUMERIC_KEYS[key]]
    examples = "18.5 or 18:30" if key == "hour" else (low + high) // 2
    raise NavalsimError(
        f"the link's {key} must be a plain number from {low} to {high}, such as {examples}, "
        f"not {quote_value(text)}"
    )


def format_link(link: ParsedLink) -> str | None:
    """Return the text of `link`, or None if parsing that text would give a different value."""
    lines = {side: [_format_ship(ship) for ship in link.ships if ship.side == side] for side in SIDES}
    fields = {side: ",".join(line) for side, line in lines.items()} | {"seed": str(link.seed)}
    if link.ruleset != LAUNCH:
        fields["rules"] = link.ruleset
    for key, name in _CONDITION_KEYS.items():
        if (value := getattr(link.conditions, name)) is not None:
            fields[key] = (
                value if isinstance(value, str) else np.format_float_positional(abs(value), trim="-")
            )
    text = _PREFIX + "&".join(f"{key}={value}" for key, value in fields.items())
    officers = {name for ship in link.ships for name in ship.officers}
    parsed = _parse_fields(_parse_query(text.removeprefix(_PREFIX)), link.ruleset, officers)
    return text if parsed == link else None


def _format_ship(ship: LinkShip) -> str:
    tags = ["player"] * (ship.commander == "player") + [ship.grade] * (ship.grade != DEFAULT_GRADE)
    return ":".join([ship.ship_class, *tags, *ship.officers])


def _extract_fields(link: str, rules: Rules) -> dict[str, str]:
    if isinstance(link, str) and len(link) > _MAX_LENGTH:
        raise NavalsimError(f"the link has {len(link):,} characters; keep to the limit of {_MAX_LENGTH:,}")
    query = extract_query(link, lambda: _list_names(rules)) if isinstance(link, str) else None
    if query is None:
        raise NavalsimError(f"{quote_value(link)} is not a battle link; one looks like {_EXAMPLE}")
    return _parse_query(query)


def _list_names(rules: Rules) -> list[str]:
    """Return every name that a link's values can contain, under any rule set."""
    names = [*_KEYWORDS]
    for ruleset in (LAUNCH, "extended"):
        with suppress(NavalsimError):  # `rules` may not offer that rule set
            names += [*rules.under(ruleset).classes, *rules.under(ruleset).officers]
    return names


def _parse_query(query: str) -> dict[str, str]:
    fields: dict[str, str] = {}
    for name, value in parse_qsl(query, keep_blank_values=True):
        key = parse_choice(name, (*SIDES, "seed", "rules", *_CONDITION_KEYS), "part of the link")
        if key in fields:
            raise NavalsimError(f"the link gives {key} twice; keep one")
        fields[key] = value.strip()
    if len(fields) == 1 and "&" not in query:
        missing = " or ".join(side for side in SIDES if side not in fields)
        raise NavalsimError(f"the link has no {missing} ships; if a shell cut it at the &, put it in quotes")
    return fields


def _parse_side(side: str, fields: dict[str, str], officers: Collection[str]) -> list[LinkShip]:
    entries = [entry for entry in fields.get(side, "").split(",") if entry.strip()]
    if not entries:
        raise NavalsimError(f"the link's {side} side is empty; give it 1 to {_MAX_SHIPS_PER_SIDE} ships")
    if len(entries) > _MAX_SHIPS_PER_SIDE:
        raise NavalsimError(
            f"the link gives the {side} side {len(entries)} ships; the maximum is {_MAX_SHIPS_PER_SIDE}"
        )
    return [_parse_ship(side, entry, fields, officers) for entry in entries]


def _parse_ship(side: str, text: str, fields: dict[str, str], officers: Collection[str]) -> LinkShip:
    """Parse `CLASS[:TAG]...`, where the tags are a commander, a grade and officers, in any order."""
    name, *tokens = text.split(":")
    tags = [_parse_tag(token, fields, officers) for token in tokens]
    commanders, grades = ([tag for tag in choices if tag in tags] for choices in (_COMMANDERS, GRADES))
    for matches in (commanders, grades):
        if len(matches) > 1:
            raise NavalsimError(
                f"the link marks {quote_value(name.strip())} as both {matches[0]} and {matches[1]}; keep one"
            )
    commander, grade = next(iter(commanders), "npc"), next(iter(grades), DEFAULT_GRADE)
    return LinkShip(name.strip(), side, commander, grade, tuple(tag for tag in tags if tag in officers))


def _parse_tag(token: str, fields: dict[str, str], officers: Collection[str]) -> str:
    if officers:
        return parse_choice(
            token, (*_COMMANDERS, *GRADES, *officers), "commander, grade or officer in the link"
        )
    if to_kebab_case(token) in load_rules(ruleset="extended").officers:
        advice = _suggest_ruleset(fields, "extended")
        raise NavalsimError(f"the link names the {token.strip()}, an officer; {advice}")
    return parse_choice(token, (*_COMMANDERS, *GRADES), "commander or grade in the link")
