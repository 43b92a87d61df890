"""Officers. Each is only a list of modifiers, so the simulation has no officer logic."""

from collections.abc import Iterable, Mapping

from attrs import frozen

from navalsim_core.errors import NavalsimError, quote_value
from navalsim_core.rules.loading.schemas import OfficerFile
from navalsim_core.rules.modifiers import Modifier
from navalsim_core.validation import parse_choice

MOST_OFFICERS = 3


@frozen
class Officer:
    """An officer role. `key` identifies it in `ShipSetup.officers` and in links."""

    key: str
    name: str
    """The display name, such as "Master-at-arms"."""
    charge: str
    """A short description of the officer's effect."""
    modifiers: tuple[Modifier, ...]


def build_officer(key: str, file: OfficerFile) -> Officer:
    source = f"officer {key}"
    added = [Modifier(stat, add=value.used, source=source) for stat, value in file.add.items()]
    multiplied = [Modifier(stat, multiply=value.used, source=source) for stat, value in file.multiply.items()]
    return Officer(key, file.name, file.charge, (*added, *multiplied))


def collect_officer_modifiers(names: Iterable[str], officers: Mapping[str, Officer]) -> tuple[Modifier, ...]:
    return tuple(modifier for officer in resolve_officers(names, officers) for modifier in officer.modifiers)


def resolve_officers(names: Iterable[str], officers: Mapping[str, Officer]) -> list[Officer]:
    """Return the `officers` that `names` match, ignoring case and separators. Reject duplicates."""
    resolved: list[Officer] = []
    for name in names:
        if not officers:
            raise NavalsimError(f"these rules have no officers; remove {name}, or choose the extended rules")
        if (officer := officers[parse_choice(name, officers, "officer")]) in resolved:
            raise NavalsimError(f"a ship has the officer {quote_value(officer.key)} twice; keep one")
        resolved.append(officer)
    return resolved
