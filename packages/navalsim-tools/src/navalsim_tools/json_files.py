"""Reading and line-oriented serialization of the tools' versioned JSON files."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, ClassVar, Protocol

import attrs

from navalsim_core import Migration, read_document


class VersionedFile(attrs.AttrsInstance, Protocol):
    """An attrs class that is saved as a JSON file with a `format` number."""

    MIGRATIONS: ClassVar[Sequence[Migration]]
    """Item i migrates format i + 1 to i + 2. The current format is `len(MIGRATIONS) + 1`."""


def read_file[D: VersionedFile](path: Path, cls: type[D]) -> D:
    """Load `path` as an instance of `cls`, migrating it from any earlier format."""
    return read_document(path, cls, cls.MIGRATIONS)


def serialize_file(document: VersionedFile, depth: int = 2) -> str:
    return format_json({"format": len(document.MIGRATIONS) + 1, **attrs.asdict(document)}, depth)


def format_json(
    data: dict[str, Any],
    depth: int = 2,
    is_inline: Callable[[Any], bool] = lambda _: False,
    ensure_ascii: bool = True,
) -> str:
    """Serialize `data` with one item per line down to `depth`, so `grep` and `diff` see one match per line.

    An object or list for which `is_inline` returns True stays on one line at any depth.
    """
    encode = json.JSONEncoder(ensure_ascii=ensure_ascii, allow_nan=False).encode

    def format_item(item: Any, level: int) -> str:
        if not (level < depth and item and isinstance(item, dict | list | tuple)) or is_inline(item):
            return encode(item)
        if isinstance(item, dict):
            lines = [f"{encode(key)}: {format_item(child, level + 1)}" for key, child in item.items()]
        else:
            lines = [format_item(child, level + 1) for child in item]
        (opening, closing), newline = "{}" if isinstance(item, dict) else "[]", "\n" + "  " * level
        return opening + ",".join(f"{newline}  {line}" for line in lines) + newline + closing

    return format_item(data, 0) + "\n"
