"""The typed data files, and the validation of references between them."""

import functools
import re
from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise
from typing import Any, cast

import attrs
from attrs import frozen

from navalsim_core.captain.stats import GRADES
from navalsim_core.errors import NavalsimError, describe_unprintable, is_display_safe, quote_value
from navalsim_core.files.converter import structure_data, suggest_choice
from navalsim_core.rules.loading import schemas
from navalsim_core.rules.loading.migrations import add_missing_files
from navalsim_core.rules.loading.overlays import get_lineage, load_built_in_tree, resolve_classes
from navalsim_core.rules.loading.rig_validation import check_masts, check_polar, check_spars
from navalsim_core.rules.loading.schemas import DEFAULT_STATS_FILES, DIRECTORIES, FILES, Values
from navalsim_core.rules.loading.sourced_value import Value
from navalsim_core.rules.loading.stat_registry import (
    CAPTAIN_STATS,
    CLASS_STATS,
    GUN_STATS,
    LEVERS,
    STATS,
    WORLD_STATS,
)
from navalsim_core.sim.enums import COMMANDERS, YARD_GROUPS
from navalsim_core.sim.stats.declaration import Stat
from navalsim_core.sim.stats.rigging import MAX_MASTS
from navalsim_core.sim.stats.world import DRAG_POINTS
from navalsim_core.validation import parse_float, parse_int

_KEY_PATTERN = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
_RESERVED_LINK_KEYS = (*COMMANDERS, *GRADES)


@frozen
class Catalogue:
    sources: schemas.SourcesFile
    world: schemas.WorldFile
    guns: schemas.GunsFile
    levers: schemas.LeversFile
    masts: schemas.MastsFile
    spars: schemas.SparsFile
    shared: dict[str, schemas.DefaultStatsFile]
    officers: dict[str, schemas.OfficerFile]
    polars: dict[str, schemas.PolarFile]
    rigs: dict[str, schemas.RigFile]
    ships: dict[str, schemas.ShipFile]  # with inherited values merged in
    variants: dict[str, schemas.VariantFile]  # without inherited values

    def get_ship_values(self, ship_class: str) -> Values:
        """Return the stats of `ship_class`. Its own override its rig's, which override the defaults."""
        ship = self.ships[ship_class]
        defaults = {name: value for file in self.shared.values() for name, value in file.stats.items()}
        return (
            _get_neutral_values(CLASS_STATS)
            | _load_built_in_captain().stats
            | defaults
            | self.rigs[ship.rig].stats
            | ship.stats
        )

    @property
    def grades(self) -> dict[str, Values]:
        return _load_built_in_captain().grades | cast(schemas.CaptainFile, self.shared["captain"]).grades

    def get_captain_values(self, ship_class: str, grade: str) -> Values:
        return self.get_ship_values(ship_class) | self.grades.get(grade, {})

    def get_world_values(self) -> Values:
        return _get_neutral_values(WORLD_STATS) | self.world.stats

    def get_gun_values(self, pounds: float, kind: str) -> Values:
        """Return the stats of the calibre `pounds`, which override those of the gun `kind`."""
        _check_choice(kind, self.guns.kinds, "kind of gun")
        calibres = self.guns.kinds[kind].calibres
        _check_choice(f"{pounds:g}", calibres, f"weight of shot for a {kind} gun")
        return _get_neutral_values(GUN_STATS) | self.guns.kinds[kind].stats | calibres[f"{pounds:g}"]

    def get_wind_polar_key(self, rig: str) -> str:
        """Return the key of the polar that supplies `wind_ratios` for `rig`: its own, or a built-in rig's."""
        fallback = "cutter" if self.rigs[rig].fore_and_aft_groups == YARD_GROUPS else "square"
        return rig if self.polars[rig].wind_ratios or fallback not in self.polars else fallback

    def get_lever_values(self, ship_class: str | None = None) -> Values:
        """Return each lever by dotted name, with the overrides for `ship_class` and its ancestors."""
        groups = {group: getattr(self.levers, group) for group in {name.split(".")[0] for name in LEVERS}}
        levers = dict.fromkeys(LEVERS, _create_neutral_value(1)) | _flatten_levers(groups)
        for key in get_lineage(self.variants, ship_class) if ship_class else ():
            levers |= _flatten_levers(self.levers.classes.get(key, {}))
        return levers

    def iter_values(self) -> Iterator[tuple[str, str, Value]]:
        """Yield (file, key path, value) for every sourced value."""
        files: dict[str, object] = {
            name: getattr(self, name) for name in FILES if name not in DEFAULT_STATS_FILES
        }
        files |= self.shared
        files |= {
            f"{directory}/{name}": document
            for directory in DIRECTORIES
            for name, document in getattr(self, directory).items()
        }
        files |= {f"ships/{name}": document for name, document in self.variants.items()}
        for name, document in sorted(files.items()):
            for key_path, value in _iter_nested_values(document, ""):
                yield f"{name}.json", key_path.removeprefix("."), value


def parse_catalogue(tree: Mapping[str, Any]) -> Catalogue:
    """Convert the data `tree` to typed files, and validate them."""
    tree = add_missing_files(tree)
    for name in tree:
        _check_choice(name, (*FILES, *DIRECTORIES), "data file or directory")
    for name in (*FILES, *DIRECTORIES):
        if not isinstance(tree.get(name), Mapping):
            raise NavalsimError(f"the data's {name} must be an object of named fields")
    for name, owner in (("ships", "a class's"), ("officers", "an officer's")):
        for key in tree[name]:
            if not isinstance(key, str) or not _KEY_PATTERN.fullmatch(key):
                file = f"{name}/{key}.json" if str(key).isprintable() else f"{name}: {quote_value(key)}"
                raise NavalsimError(
                    f"{file}: {owner} name goes in links; use only a-z, "
                    f"0-9 and hyphens{describe_unprintable(str(key))}"
                )

    def parse_file[D](name: str, cls: type[D]) -> D:
        return structure_data(tree[name], cls, f"{name}.json")

    def parse_directory[D](name: str, cls: type[D]) -> dict[str, D]:
        return {key: structure_data(data, cls, f"{name}/{key}.json") for key, data in tree[name].items()}

    ships, variants = resolve_classes(tree["ships"])
    catalogue = Catalogue(
        sources=parse_file("sources", schemas.SourcesFile),
        world=parse_file("world", schemas.WorldFile),
        guns=parse_file("guns", schemas.GunsFile),
        levers=parse_file("levers", schemas.LeversFile),
        masts=parse_file("masts", schemas.MastsFile),
        spars=parse_file("spars", schemas.SparsFile),
        shared={
            name: parse_file(name, schemas.CaptainFile if name == "captain" else schemas.DefaultStatsFile)
            for name in DEFAULT_STATS_FILES
        },
        officers=parse_directory("officers", schemas.OfficerFile),
        polars=parse_directory("polars", schemas.PolarFile),
        rigs=parse_directory("rigs", schemas.RigFile),
        ships=ships,
        variants=variants,
    )
    for check in (_check_sources, _check_world, _check_guns, _check_rigs, _check_ships, _check_levers):
        check(catalogue)
    _check_officers(catalogue)
    check_masts(catalogue.masts)
    check_spars(catalogue.spars)
    return catalogue


def _get_neutral_values(stats: Mapping[str, Stat]) -> Values:
    """Return the neutral values of `stats`, which apply where an older release's data lacks a stat."""
    return {
        name: _create_neutral_value(stat._neutral)
        for name, stat in stats.items()
        if stat._neutral is not None
    }


def _create_neutral_value(value: float) -> Value:
    return Value(value, mark="tuning guess", note="Neutral: these rules are older than this number.")


@functools.cache
def _load_built_in_captain() -> schemas.CaptainFile:
    """Return the built-in captain file. It can fill gaps in a record, which replays captain commands."""
    return structure_data(load_built_in_tree()["captain"], schemas.CaptainFile, "captain.json")


def _check_sources(catalogue: Catalogue) -> None:
    source_keys = {key.upper() for key in catalogue.sources.sources}
    for file, key_path, value in catalogue.iter_values():
        if value.source and value.source not in source_keys:
            raise NavalsimError(
                f"{file}: {key_path}: unknown source {quote_value(value.source)}; add it to sources.json"
            )


def _check_world(catalogue: Catalogue) -> None:
    world = catalogue.world
    _check_stats(catalogue.get_world_values(), WORLD_STATS, "world.json: stats", complete=True)
    machs = [point.mach for point in world.drag]
    if not 2 <= len(machs) <= DRAG_POINTS or any(low >= high for low, high in pairwise(machs)):
        raise NavalsimError(f"world.json: drag needs 2 to {DRAG_POINTS} points, in order of rising mach")
    for point_index, point in enumerate(world.drag):
        parse_float(point.coefficient.used, f"world.json: drag[{point_index}].coefficient", 0, 2)


def _check_guns(catalogue: Catalogue) -> None:
    for name, kind in catalogue.guns.kinds.items():
        _check_stats(kind.stats, GUN_STATS, f"guns.json: kinds.{name}.stats")
        for pounds, values in kind.calibres.items():
            location = f"guns.json: kinds.{name}.calibres.{pounds}"
            _check_stats(
                _get_neutral_values(GUN_STATS) | kind.stats | values, GUN_STATS, location, complete=True
            )
    for deck, span in catalogue.guns.decks.items():
        _check_choice(deck, schemas.DECKS, "deck", "guns.json: decks: ")
        parse_float(span.fore.used, f"guns.json: decks.{deck}.fore", -0.5, 0.5)
        parse_float(span.aft.used, f"guns.json: decks.{deck}.aft", -0.5, span.fore.used)


def _check_rigs(catalogue: Catalogue) -> None:
    for name, file in catalogue.shared.items():
        _check_stats(file.stats, CLASS_STATS, f"{name}.json: stats")
    for grade, values in catalogue.grades.items():
        _check_choice(grade, GRADES, "grade", "captain.json: grades: ")
        _check_stats(values, CAPTAIN_STATS, f"captain.json: grades.{grade}")
    for name, rig in catalogue.rigs.items():
        _check_stats(rig.stats, CLASS_STATS, f"rigs/{name}.json: stats")
        if name not in catalogue.polars:
            raise NavalsimError(f"rigs/{name}.json: has no polar; add polars/{name}.json")
    for name, polar in catalogue.polars.items():
        check_polar(polar, f"polars/{name}.json")


def _check_ships(catalogue: Catalogue) -> None:
    for key, ship in catalogue.ships.items():
        file = f"ships/{key}.json"
        if not ship.name or not is_display_safe(ship.name):
            raise NavalsimError(
                f'{file}: name must be one line of text, such as "the Sloop"{describe_unprintable(ship.name)}'
            )
        _check_choice(ship.rig, catalogue.rigs, "rig", f"{file}: rig: ")
        parse_int(ship.masts, f"{file}: masts", 0, MAX_MASTS)
        _check_stats(catalogue.get_ship_values(key), CLASS_STATS, f"{file}: stats", complete=True)
        for name, deck in ship.decks.items():
            _check_choice(name, catalogue.guns.decks, "deck", f"{file}: decks: ")
            parse_float(deck.height_ft.used, f"{file}: decks.{name}.height_ft", 1, 80)
            for group_index, group in enumerate(deck.guns):
                try:
                    parse_float(group.pounds, "pounds", 0.5, 200)
                    catalogue.get_gun_values(group.pounds, group.kind)
                except NavalsimError as error:
                    raise NavalsimError(f"{file}: decks.{name}.guns[{group_index}]: {error}") from None


def _check_officers(catalogue: Catalogue) -> None:
    for key, officer in catalogue.officers.items():
        file = f"officers/{key}.json"
        if key in _RESERVED_LINK_KEYS:
            raise NavalsimError(f"{file}: {key} already has a meaning in links; rename the file")
        if not officer.name or not is_display_safe(officer.name + officer.charge):
            raise NavalsimError(f'{file}: name and charge must each be one line of text, such as "Gunner"')
        for operation in ("add", "multiply"):
            for stat in getattr(officer, operation):
                _check_choice(stat, STATS, "stat", f"{file}: {operation}: ")


def _check_levers(catalogue: Catalogue) -> None:
    for ship_class in (None, *catalogue.levers.classes):
        location, levers = "levers.json: ", catalogue.get_lever_values()
        if ship_class is not None:
            _check_choice(ship_class, catalogue.ships, "class", f"{location}classes: ")
            location += f"classes.{ship_class}."
            levers = _flatten_levers(catalogue.levers.classes[ship_class])
        for name, value in levers.items():
            _check_choice(name, LEVERS, "lever", f"{location.rstrip(': .')}: ")
            parse_float(value.used, f"{location}{name}", 0, 1000)


def _check_stats(values: Values, stats: Mapping[str, Stat], location: str, *, complete: bool = False) -> None:
    for name, value in values.items():
        _check_choice(name, stats, "stat", f"{location}: ")
        parse_float(value.used, f"{location}.{name}", stats[name].low, stats[name].high)
        if stats[name].whole and value.used % 1:
            raise NavalsimError(f"{location}.{name} must be a whole number, not {value.used:g}")
    if complete and (missing := [name for name in stats if name not in values]):
        raise NavalsimError(f"{location}: add {', '.join(missing)}")


def _check_choice(name: object, choices: Collection[str], label: str, location: str = "") -> None:
    if name not in choices:
        advice = f"choose from {', '.join(choices)}" if len(choices) <= 12 else suggest_choice(name, choices)
        raise NavalsimError(f"{location}unknown {label} {quote_value(name)}; {advice}")


def _flatten_levers(groups: Mapping[str, Values]) -> Values:
    return {
        f"{group}.{name}": value for group, values in sorted(groups.items()) for name, value in values.items()
    }


def _iter_nested_values(node: object, key_path: str) -> Iterator[tuple[str, Value]]:
    if isinstance(node, Value):
        yield key_path, node
    elif isinstance(node, list):
        for index, item in enumerate(node):
            yield from _iter_nested_values(item, f"{key_path}[{index}]")
    elif isinstance(node, dict) or attrs.has(type(node)):
        items = node if isinstance(node, dict) else attrs.asdict(node, recurse=False)  # type: ignore[arg-type]
        for key, item in items.items():
            yield from _iter_nested_values(item, f"{key_path}.{key}")
