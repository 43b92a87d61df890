"""Reading data directories into nested mappings, and merging overlays and classes that `extend` another."""

import functools
import os
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from attrs import fields_dict

from navalsim_core.errors import NavalsimError, emit_warning, quote_value
from navalsim_core.files.converter import structure_data, suggest_choice
from navalsim_core.files.reader import parse_json, read_text
from navalsim_core.rules.loading.schemas import DIRECTORIES, FILES, ShipFile, VariantFile
from navalsim_core.rules.loading.sourced_value import Value
from navalsim_core.validation import parse_path

Tree = dict[str, Any]
"""`tree["ships"]["brig"]` is the content of `ships/brig.json`."""

Overlay = str | os.PathLike[str] | Mapping[str, Any]

RULESETS = ("launch", "extended")
LAUNCH = RULESETS[0]
"""The base rule set. Each other rule set is an overlay in the data subdirectory of its name."""

_SKIPPED_DIRECTORIES = ("schemas", "pace", *RULESETS)
# rejected, so that the file is not skipped silently
_JSON_LIKE_EXTENSIONS = (".json.txt", ".jsonc", ".json5")
_MAX_FILE_BYTES = 1_000_000
_MAX_FILES = 1000
_MAX_DIRECTORIES = 1000  # limits the search for misplaced files
_MAX_WARNINGS = 20
_MAX_DEPTH = 32
_BACKUP_SUFFIXES = ("~", "bak", "old", "orig")
_NON_DATA_STEMS = ("readme", "license", "licence", "thumbs", "desktop")
_VALUE_KEYS = fields_dict(Value).keys() - {"note"}


def data_folder() -> Path:
    """Return the directory of the built-in data files, in the installed package or at a checkout's root."""
    package_directory = Path(__file__).parents[2]
    installed_directory = package_directory / "data"
    return installed_directory if installed_directory.is_dir() else package_directory.parents[3] / "data"


@functools.cache
def load_built_in_tree(ruleset: str = LAUNCH) -> Tree:
    if ruleset == LAUNCH:
        return _read_files(data_folder())
    return dict(merge_trees(load_built_in_tree(), _read_files(data_folder() / ruleset)))


def split_overlay(overlay: Mapping[str, Any], ruleset: str) -> list[Mapping[str, Any]]:
    """Return the layers of `overlay` for `ruleset`: the part shared by all rule sets, then its own."""
    ruleset_layer = overlay.get(ruleset, {})
    if not isinstance(ruleset_layer, Mapping):
        raise NavalsimError(f"the data's {ruleset} must be an object of named fields")
    return [{name: content for name, content in overlay.items() if name not in RULESETS}, ruleset_layer]


def read_directory(directory: Path) -> Tree:
    """Return the data tree of `directory`, including each subdirectory that is named after a rule set."""
    subdirectories = {path.name.strip().lower(): path for path in directory.glob("*/") if path.is_dir()}
    ruleset_trees = {
        name: tree
        for name in RULESETS
        if name in subdirectories and (tree := _read_files(subdirectories[name], min_files=0))
    }
    return _read_files(directory, min_files=0 if ruleset_trees else 1) | ruleset_trees


def _read_files(directory: Path, min_files: int = 1) -> Tree:
    """Return the JSON files in `directory` and its direct subdirectories, keyed by lower-case name."""
    if not directory.is_dir():
        raise NavalsimError(
            f"{directory}: is not a directory; name one that holds data files such as levers.json"
        )
    candidates = sorted(
        path for pattern in ("*", "*/*") for path in directory.glob(f"{pattern}.[jJ][sS][oO][nN]*")
    )
    paths = [path for path in candidates if path.name.lower().endswith((".json", *_JSON_LIKE_EXTENSIONS))]
    skipped = _describe_skipped_files(directory, paths)
    if len(paths) < min_files and (reason := next(skipped, None)):
        raise NavalsimError(reason)
    if not min_files <= len(paths) <= _MAX_FILES:
        raise NavalsimError(
            f"{directory}: holds {len(paths)} JSON files; a data directory has 1 to {_MAX_FILES}"
        )
    tree: Tree = {}
    for path in paths:
        *parents, name = (part.strip().lower() for part in path.relative_to(directory).with_suffix("").parts)
        if name.startswith(".") or any(
            part.startswith(".") or part in _SKIPPED_DIRECTORIES for part in parents
        ):
            continue
        if path.name.lower().endswith(_JSON_LIKE_EXTENSIONS):
            raise NavalsimError(f"{path}: a data file's name ends with .json; rename it")
        branch = tree.setdefault(parents[0], {}) if parents else tree
        if name in branch:
            raise NavalsimError(f"{path}: another file or directory has the same name; keep one")
        branch[name] = parse_json(read_text(path, _MAX_FILE_BYTES), path)
        if not isinstance(branch[name], dict) or "format" not in branch[name]:
            raise NavalsimError(f'{path}: format is missing; a data file starts {{"format": 1, ...')
    for reason in islice(skipped, _MAX_WARNINGS):
        emit_warning(reason)
    return tree


def _describe_skipped_files(directory: Path, read_paths: list[Path]) -> Iterator[str]:
    """Yield a message for each misnamed or misplaced data file in `directory` that is not in `read_paths`."""
    for parent, subdirectories, names in islice(os.walk(directory), _MAX_DIRECTORIES):
        subdirectories[:] = sorted(
            name
            for name in subdirectories
            if not name.startswith(".") and name.strip().lower() not in _SKIPPED_DIRECTORIES
        )
        parts = [part.strip().lower() for part in Path(parent).relative_to(directory).parts]
        for path in sorted({Path(parent, name) for name in names} - {*read_paths}):
            stem, _, extension = path.name.strip().lower().partition(".")
            if stem in ("", *_NON_DATA_STEMS) or extension.endswith(_BACKUP_SUFFIXES):
                continue
            if extension.endswith("json"):
                yield f"{path}: is not read, because it is more than one directory down; move it up"
            elif (parts[0] in DIRECTORIES) if parts else (stem in FILES):
                yield f"{path}: is not read, because its name does not end with .json; rename it"


def read_overlay(overlay: Overlay) -> Mapping[str, Any]:
    if isinstance(overlay, Mapping):
        return dict(_to_json_types(overlay))
    if isinstance(overlay, str | os.PathLike):
        return read_directory(parse_path(overlay, "a data directory"))
    raise NavalsimError(f"an overlay is a directory or a mapping, not {quote_value(overlay)}")


def _to_json_types(item: Any, depth: int = 0) -> Any:
    """Return a copy of `item` with only JSON types, so that rules built in Python can be serialized."""
    if depth > _MAX_DEPTH:
        raise NavalsimError(f"the overlay is nested over {_MAX_DEPTH} deep; give it the data files' shape")
    if isinstance(item, Mapping):
        return {str(key): _to_json_types(value, depth + 1) for key, value in item.items()}
    if isinstance(item, list | tuple):
        return [_to_json_types(value, depth + 1) for value in item]
    return item.tolist() if isinstance(item, np.ndarray | np.generic) else item


def merge_trees(base: Any, overlay: Any) -> Any:
    """Return `base` with `overlay` merged in by key. Lists and sourced values are replaced whole."""
    if isinstance(base, Mapping) and isinstance(overlay, Mapping) and not _VALUE_KEYS & base.keys():
        return {**base, **{key: merge_trees(base.get(key), value) for key, value in overlay.items()}}
    return overlay


def resolve_classes(files: Mapping[str, Any]) -> tuple[dict[str, ShipFile], dict[str, VariantFile]]:
    """Return every class in `files` with inherited values merged in, and the variants without them.

    Parents are resolved before their variants, so that an error names the file that contains it.
    """
    variants = {
        key: structure_data(data, VariantFile, f"ships/{key}.json")
        for key, data in files.items()
        if _has_extend_key(data)
    }
    for key, variant in variants.items():
        if variant.extend not in files:
            advice = suggest_choice(variant.extend, (name for name in files if name != key))
            raise NavalsimError(
                f"ships/{key}.json: extend: unknown class {quote_value(variant.extend)}; {advice}"
            )

    merged, ships = dict(files), {}
    for key in sorted(files, key=lambda name: len(get_lineage(variants, name))):
        if key in variants:
            overrides = {name: value for name, value in files[key].items() if name != "extend"}
            never_inherited = {"name": f"the {key.replace('-', ' ').capitalize()}", "note": ""}
            merged[key] = merge_trees(merged[variants[key].extend], never_inherited | overrides)
        ships[key] = structure_data(merged[key], ShipFile, f"ships/{key}.json")
    return ships, variants


def get_lineage(variants: Mapping[str, VariantFile], key: str) -> list[str]:
    """Return the inheritance chain of the class `key`, from its root ancestor to `key` itself."""
    chain = {key: None}
    while key in variants:
        child, key = key, variants[key].extend
        if key in chain:
            cycle = " extends ".join([child, *list(chain)[list(chain).index(key) :]])
            raise NavalsimError(f"ships/{child}.json: extend: {cycle}; remove the cycle")
        chain[key] = None
    return list(reversed(chain))


def _has_extend_key(data: object) -> bool:
    """Return True if a key of `data` starts with `extend`, so that a typo such as `extends` is reported."""
    return isinstance(data, Mapping) and any(str(key).lower().startswith("extend") for key in data)
