"""`Rules`: the loaded and validated game data, from which ship templates are built."""

import copy
import functools
from collections.abc import Callable, Mapping, Sequence
from pathlib import PurePosixPath
from types import MappingProxyType
from typing import Any

import numpy as np

from navalsim_core.errors import NavalsimError, quote_value
from navalsim_core.rules import stat_packing
from navalsim_core.rules.features import Features, derive_features
from navalsim_core.rules.lever_constraints import find_violations
from navalsim_core.rules.loading.catalogue import parse_catalogue
from navalsim_core.rules.loading.migrations import migrate_tree
from navalsim_core.rules.loading.overlays import (
    LAUNCH,
    RULESETS,
    Overlay,
    load_built_in_tree,
    merge_trees,
    read_overlay,
    split_overlay,
)
from navalsim_core.rules.loading.pruning import prune_tree
from navalsim_core.rules.loading.rig_validation import warn_of_unused_spars
from navalsim_core.rules.loading.sourced_value import Value
from navalsim_core.rules.loading.stat_registry import STATS
from navalsim_core.rules.officers import Officer, build_officer, collect_officer_modifiers
from navalsim_core.rules.ship_class import ShipClass
from navalsim_core.rules.ship_template import build_ship_template
from navalsim_core.sim.runtime.structs import allocate_structs
from navalsim_core.sim.stats import ShipStats
from navalsim_core.sim.stats.declaration import Stat
from navalsim_core.validation import parse_choice, to_kebab_case

_TEMPLATE_CACHE_SIZE = 256
_SUBSET_CACHE_SIZE = 16

Overlays = tuple[Mapping[str, Any], ...]


def parse_ruleset(name: str) -> str:
    return parse_choice(name, RULESETS, "rule set")


def _suggest_ruleset(ruleset: str) -> str:
    return f'pass ruleset="{ruleset}"'


class Rules:
    """Ship classes, guns, polars, levers and the captain's parameters. Create one with `load_rules`.

    It is immutable, so battles and threads can share it.
    """

    def __init__(
        self,
        _tree: Mapping[str, Any],
        _ruleset: str = LAUNCH,
        _overlays: Overlays | None = None,
        _saved: bool = False,
    ) -> None:
        tree = migrate_tree(_tree)
        self._ruleset = _ruleset
        self._overlays = _overlays  # None if the rules are fixed to `_ruleset`
        self._saved = _saved  # True for a record's rules, which are written to a file unpruned
        self._rules_by_ruleset: dict[str, Rules] = {}
        self._catalogue = catalogue = parse_catalogue(tree)
        self._tree = copy.deepcopy(tree)
        self._world = stat_packing.pack_world_stats(catalogue)
        self._stats = {key: stat_packing.pack_ship_stats(catalogue, key, ()) for key in catalogue.ships}
        classes = [stat_packing.build_ship_class(catalogue, key, stats) for key, stats in self._stats.items()]
        heaviest_first = sorted(classes, key=lambda ship_class: (-ship_class.burthen_tons, ship_class.key))
        self._classes = {ship_class.key: ship_class for ship_class in heaviest_first}
        for ship_class in classes:  # rejects a lever that puts a gun stat out of range at load time
            for calibre in dict.fromkeys((gun.pounds, gun.kind) for gun in ship_class.guns):
                stat_packing.pack_gun_stats(catalogue, ship_class.key, *calibre, ())
        officer_files = {} if _ruleset == LAUNCH else catalogue.officers
        self._officers = {
            key: build_officer(key, officer_file) for key, officer_file in sorted(officer_files.items())
        }
        ship_stats = np.hstack([allocate_structs(ShipStats, 0), *self._stats.values()])  # may have no classes
        self._features = derive_features(ship_stats, self._world, bool(self._officers))
        self._get_template = functools.lru_cache(_TEMPLATE_CACHE_SIZE)(
            functools.partial(build_ship_template, catalogue)
        )
        self._get_captain_stats = functools.lru_cache(_TEMPLATE_CACHE_SIZE)(
            functools.partial(stat_packing.pack_captain_stats, catalogue)
        )
        self._get_subset = functools.lru_cache(_SUBSET_CACHE_SIZE)(
            lambda selection: Rules(prune_tree(self._tree, catalogue, selection), _ruleset, None, True)
        )

    @property
    def ruleset(self) -> str:
        """The member of `RULESETS` that these rules are for."""
        return self._ruleset

    @property
    def features(self) -> Features:
        """The optional features that these rules enable for at least one class."""
        return self._features

    def under(self, ruleset: str) -> Rules:
        """Return the same overlays applied to `ruleset`. A `Battle` calls this with its set-up's rule set.

        Rules from a record, or from `load_rules(ruleset=...)`, are fixed, and reject any other rule set.
        """
        if (ruleset := parse_ruleset(ruleset)) == self._ruleset:
            return self
        if self._overlays is None:
            raise NavalsimError(
                f"these rules are fixed as {self._ruleset}, but the set-up names {ruleset}; "
                "change one, or load the rules with no ruleset"
            )
        if ruleset not in self._rules_by_ruleset:
            self._rules_by_ruleset[ruleset] = _apply_overlays(ruleset, self._overlays)
        return self._rules_by_ruleset[ruleset]

    @property
    def officers(self) -> Mapping[str, Officer]:
        """Each officer by its key. The launch rules have none."""
        return MappingProxyType(self._officers)

    @property
    def classes(self) -> Mapping[str, ShipClass]:
        """Each class by its key, heaviest first."""
        return MappingProxyType(self._classes)

    @property
    def stats(self) -> Mapping[str, Stat]:
        """Every stat that a `Modifier` can name."""
        return MappingProxyType(STATS)

    def values(self) -> list[tuple[str, str, Value]]:
        """Return (file, key path, value) for every number in the data, with its provenance."""
        return list(self._catalogue.iter_values())

    def inconsistencies(self) -> list[str]:
        """Return a message for each lever constraint that a class violates. Valid rules give none."""
        return [line for key in self._classes for line in find_violations(self._get_template(key, ()))]

    def data(self) -> dict[str, Any]:
        """Return a copy of the underlying data: `data()["ships"]["brig"]` is `ships/brig.json`."""
        return copy.deepcopy(dict(self._tree))

    def _find_rules_with_class(self, name: str) -> Rules:
        """Return these rules, or their version under another rule set if only that has the class `name`."""
        key = to_kebab_case(str(name))
        rulesets = () if key in self._classes or self._overlays is None else RULESETS
        return next((rules for rules in map(self.under, rulesets) if key in rules._classes), self)

    def _parse_class_key(self, name: str, suggest_ruleset: Callable[[str], str] = _suggest_ruleset) -> str:
        """Return the key of the class `name`. `suggest_ruleset` gives the fix if another rule set has it."""
        if (other := self._find_rules_with_class(name)) is not self:
            advice = suggest_ruleset(other.ruleset)
            raise NavalsimError(f"the {self._ruleset} rules have no {name.strip()}; {advice}")
        return parse_choice(
            name, self._classes, "class", ", or load its data directory with --data or load_rules"
        )

    def _collect_modifiers(
        self, officers: Sequence[str], ship_modifiers: stat_packing.Modifiers
    ) -> stat_packing.Modifiers:
        return (*collect_officer_modifiers(officers, self._officers), *ship_modifiers)

    def _fix_ruleset(self) -> Rules:
        fixed = object.__new__(Rules)
        vars(fixed).update(vars(self), _overlays=None)
        return fixed

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Rules):
            return False
        return self._ruleset == other._ruleset and self._catalogue == other._catalogue

    def __hash__(self) -> int:
        return hash(tuple(self._classes))

    def __reduce__(self) -> tuple[Any, ...]:
        return Rules, (self._tree, self._ruleset, self._overlays, self._saved)

    def __repr__(self) -> str:
        return f"<Rules with {', '.join(self._classes)}>"


def load_rules(overlay: Overlay | Sequence[Overlay] | None = None, *, ruleset: str | None = None) -> Rules:
    """Return the built-in rules with `overlay` applied: a directory of JSON files, or a mapping like it.

    Objects merge key by key. A list, or a value with its provenance, is replaced whole. A sequence of
    overlays is applied in order, so the last one wins. With no `ruleset`, the result reads as the launch
    rules and serves a set-up of either set. An overlay's `extended` part applies only to that set.

    >>> quick = {"levers": {"time_scales": {"reload": {"base": 0.1, "mark": "tuning guess"}}}}
    >>> load_rules(quick).classes["brig"].broadside_lb
    262.0
    """
    overlays: Sequence[Any] = (
        overlay if isinstance(overlay, list | tuple) else [overlay] * (overlay is not None)
    )
    trees = tuple(map(read_overlay, overlays))
    rules = _apply_overlays(LAUNCH if ruleset is None else parse_ruleset(ruleset), trees)
    overlaid_rulesets = [name for name in RULESETS if ruleset is None and any(name in tree for tree in trees)]
    if trees:
        # validates each rule set now
        checked = dict.fromkeys([rules, *map(rules.under, overlaid_rulesets)])
        for variant in checked:
            warn_of_unused_spars(variant._catalogue.spars, variant._catalogue.rigs)
        for tree in trees:
            for layer in (tree, *(tree.get(variant.ruleset, {}) for variant in checked)):
                migrate_tree(layer, warn_retired=True)
    return rules if ruleset is None else rules._fix_ruleset()


def _apply_overlays(ruleset: str, overlays: Overlays) -> Rules:
    if not overlays:
        return _load_built_in_rules(ruleset)
    try:
        return _merge_rules(ruleset, overlays)
    except NavalsimError as error:
        if ruleset != LAUNCH:
            raise NavalsimError(f"under the {ruleset} rules, {error}") from None
        raise NavalsimError(_suggest_ruleset_directory(str(error), overlays)) from None


def _merge_rules(ruleset: str, overlays: Overlays) -> Rules:
    layers = [layer for overlay in overlays for layer in split_overlay(overlay, ruleset)]
    trees = [load_built_in_tree(ruleset), *layers]
    return Rules(functools.reduce(merge_trees, map(migrate_tree, trees)), ruleset, overlays)


def _suggest_ruleset_directory(message: str, overlays: Overlays) -> str:
    """Return the launch rules' error `message`, with new advice if another rule set lacks that error."""
    file, cause = message.partition(":")[0], message.rpartition("; ")[0] or message
    for ruleset in RULESETS[1:] if file.endswith(".json") else ():
        try:
            _merge_rules(ruleset, overlays)
        except NavalsimError as error:
            # A later error in the same file shows that `cause` did not occur.
            if str(error).startswith(cause) or not str(error).startswith(file):
                continue
        directory = PurePosixPath(ruleset, file).parent
        return f"{cause}; that is valid only under the {ruleset} rules, so move the file into {directory}/"
    return message


def resolve_rules(rules: Rules | None) -> Rules:
    """Return `rules`, or the built-in rules if it is None."""
    if rules is not None and not isinstance(rules, Rules):
        raise NavalsimError(f"rules must come from load_rules(), not {quote_value(rules)}")
    return rules or load_rules()


@functools.cache
def _load_built_in_rules(ruleset: str) -> Rules:
    return Rules(load_built_in_tree(ruleset), ruleset, ())
