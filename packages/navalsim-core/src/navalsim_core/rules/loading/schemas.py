"""The schema of each data file, as attrs classes. `data/schemas/` is generated from them."""

import unicodedata

from attrs import Factory, field, frozen

from navalsim_core.errors import NavalsimError
from navalsim_core.files.converter import CONVERTER
from navalsim_core.rules.loading.sourced_value import Value
from navalsim_core.sim.enums import YARD_GROUPS
from navalsim_core.validation import parse_bool, parse_choice

DEFAULT_STATS_FILES = ("captain", "crew", "hits")
"""The files whose stats are defaults for all ships."""
DIRECTORIES = ("officers", "polars", "rigs", "ships")
FILES = ("guns", "levers", "masts", "sources", "spars", "world", *DEFAULT_STATS_FILES)
DECKS = ("lower", "middle", "upper", "quarterdeck", "forecastle")

Values = dict[str, Value]


def _to_lower(text: str) -> str:
    return text.lower()


def _normalize_spaces(text: str) -> str:
    composed = unicodedata.normalize("NFC", text)
    return "".join(" " if unicodedata.category(character) == "Zs" else character for character in composed)


@frozen(kw_only=True)
class DataFile:
    format: int
    note: str = ""


@frozen
class Citation:
    title: str
    address: str = ""


@frozen
class SourcesFile(DataFile):
    sources: dict[str, Citation]


@frozen
class DefaultStatsFile(DataFile):
    """Default stats for every ship. A rig or a class can override them."""

    stats: Values


@frozen
class CaptainFile(DefaultStatsFile):
    grades: dict[str, Values] = Factory(dict)
    """Each grade's stats, which override all others."""


@frozen
class DragPoint:
    mach: float
    coefficient: Value


@frozen
class WorldFile(DataFile):
    stats: Values
    drag: list[DragPoint]


@frozen
class RigFile(DataFile):
    fore_and_aft: bool | list[str]  # a bool for both groups, or a list of group names
    stats: Values

    @property
    def fore_and_aft_groups(self) -> tuple[str, ...]:
        selection = self.fore_and_aft
        return tuple(
            group
            for group in YARD_GROUPS
            if (group in selection if isinstance(selection, list) else selection)
        )


def _structure_sail_groups(value: object, _: object) -> bool | list[str]:
    if isinstance(value, list):
        return [parse_choice(group, YARD_GROUPS, "sail group") for group in value]
    return parse_bool(value, 'it, unless it lists groups as in ["main"],')


CONVERTER.register_structure_hook_func(lambda cls: cls == bool | list[str], _structure_sail_groups)


@frozen
class PolarFile(DataFile):
    """A generated speed table, and the `inputs` of the model that generated it."""

    inputs: Values
    closest_deg: float
    speed_shares: list[float]  # fractions of the best speed, from `closest_deg` to 180°
    # multipliers of those speeds, by wind speed in knots
    wind_ratios: dict[str, list[float]] = Factory(dict)


@frozen
class SparsFile(DataFile):
    rigs: dict[str, Values]


@frozen
class MastProportions:
    along: Value  # fraction of the ship's length, forward of amidships
    height: Value  # fraction of the main truck's height above the rail
    cap: Value  # top of the lower mast, as a fraction of this mast's height above the rail
    fore_group: Value  # fraction of each yard group's sail area
    main_group: Value
    topmast_canvas: Value  # fraction of this mast's sail area


@frozen
class MastsFile(DataFile):
    stump: Value  # these three are fractions of a mast's height above the rail
    diameter: Value
    topmast_diameter: Value
    plans: dict[str, dict[str, MastProportions]]  # by mast count, and then by mast name


@frozen
class OfficerFile(DataFile):
    name: str = field(converter=_normalize_spaces)
    charge: str = field(converter=_normalize_spaces, default="")
    add: Values = Factory(dict)
    multiply: Values = Factory(dict)


@frozen
class GunKind:
    stats: Values
    calibres: dict[str, Values]  # by pounds


@frozen
class DeckSpan:
    """The extent of a deck's guns, as fractions of the ship's length forward of amidships."""

    fore: Value
    aft: Value


@frozen
class GunsFile(DataFile):
    kinds: dict[str, GunKind]
    decks: dict[str, DeckSpan]


@frozen
class GunGroup:
    pounds: float
    kind: str = field(converter=_to_lower)
    count: Value  # both sides together

    def __attrs_post_init__(self) -> None:
        if self.count.used % 2 or not 0 < self.count.used <= 200:
            raise NavalsimError("count is for both sides, so it must be an even number from 2 to 200")


@frozen
class Deck:
    height_ft: Value
    guns: list[GunGroup]  # from bow to stern


@frozen
class ShipFile(DataFile):
    name: str = field(converter=_normalize_spaces)
    rig: str = field(converter=_to_lower)
    masts: int
    stats: Values
    decks: dict[str, Deck]


@frozen
class DeckOverride:
    height_ft: Value | None = None
    guns: list[GunGroup] | None = None


@frozen
class VariantFile(DataFile):
    """A ship class that inherits from the class `extend`, and lists only its overrides."""

    extend: str = field(converter=_to_lower)
    name: str | None = None
    rig: str | None = None
    masts: int | None = None
    stats: Values = Factory(dict)
    decks: dict[str, DeckOverride] = Factory(dict)


@frozen
class LeversFile(DataFile):
    time_scales: Values
    accuracy: Values
    hit_effect: Values
    breaking_point: Values
    classes: dict[str, dict[str, Values]] = Factory(dict)
