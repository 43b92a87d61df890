"""Reduce a data tree to what one battle reads, so that a record discloses nothing else of a user's data."""

import functools
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from navalsim_core.rules.loading.catalogue import Catalogue
from navalsim_core.rules.loading.migrations import add_missing_files
from navalsim_core.rules.loading.overlays import RULESETS, Tree, get_lineage, load_built_in_tree

_FREE_TEXT_KEYS = ("note", "address", "why", "when")
_REQUIRED_TEXT_KEYS = ("why", "when")  # a value with `game` is invalid without them
_REDACTED = "not recorded"


class Selection(NamedTuple):
    """The keys of the classes, officers and captain's grades that a set-up names."""

    classes: frozenset[str]
    officers: frozenset[str]
    grades: frozenset[str]


def prune_tree(tree: Tree, catalogue: Catalogue, selection: Selection) -> Tree:
    """Return the part of `tree` that `selection` depends on, without free text that a user wrote."""
    classes = {key for name in selection.classes for key in get_lineage(catalogue.variants, name)}
    rigs = {catalogue.ships[key].rig for key in classes}
    calibres = {
        (group.kind, f"{group.pounds:g}")
        for key in classes
        for deck in catalogue.ships[key].decks.values()
        for group in deck.guns
    }
    gun_kinds = {
        name: _filter_table(kind, "calibres", used_calibres)
        for name, kind in tree["guns"]["kinds"].items()
        if (used_calibres := {pounds for kind_name, pounds in calibres if kind_name == name})
    }
    polars = rigs | {catalogue.get_wind_polar_key(rig) for rig in rigs}
    pruned = add_missing_files(tree) | {
        "captain": _filter_table(tree["captain"], "grades", selection.grades),
        "guns": {**tree["guns"], "kinds": gun_kinds},
        "levers": _filter_table(tree["levers"], "classes", classes),
        "polars": {key: {**polar, "inputs": {}} for key, polar in tree["polars"].items() if key in polars},
        "spars": _filter_table(tree["spars"], "rigs", rigs),
    }
    for table, keys in (("ships", classes), ("rigs", rigs), ("officers", selection.officers)):
        pruned = _filter_table(pruned, table, keys)
    cited = {text.strip().upper() for key, text in _iter_strings(pruned) if key == "source"}
    sources = {key for key in catalogue.sources.sources if key.upper() in cited}
    return dict(_redact_free_text(pruned | {"sources": _filter_table(tree["sources"], "sources", sources)}))


def _filter_table(parent: Mapping[str, Any], table: str, keys: Collection[str]) -> Tree:
    """Return a copy of `parent` in which `parent[table]` has only `keys`."""
    return {
        **parent,
        table: {key: item for key, item in parent.get(table, {}).items() if key.strip() in keys},
    }


def _iter_strings(node: object, key: str = "") -> Iterator[tuple[str, str]]:
    """Yield every string nested in `node`, with the key that holds it."""
    if isinstance(node, str):
        yield key, node
    elif isinstance(node, Mapping):
        for child_key, child in node.items():
            yield from _iter_strings(child, child_key)
    elif isinstance(node, list):
        for child in node:
            yield from _iter_strings(child, key)


@functools.cache
def _collect_built_in_strings() -> frozenset[tuple[str, str]]:
    return frozenset(_iter_strings([load_built_in_tree(ruleset) for ruleset in RULESETS]))


def _redact_free_text(node: Any) -> Any:
    """Return `node` without free text, except the built-in data's, which is public and `explain` shows."""
    if isinstance(node, list):
        return [_redact_free_text(child) for child in node]
    if not isinstance(node, Mapping):
        return node
    redacted = {}
    for key, child in node.items():
        if key not in _FREE_TEXT_KEYS or not isinstance(child, str):
            redacted[key] = _redact_free_text(child)
        elif (key, child) in _collect_built_in_strings():
            redacted[key] = child
        elif key in _REQUIRED_TEXT_KEYS and child.strip():
            redacted[key] = _REDACTED
    return redacted
