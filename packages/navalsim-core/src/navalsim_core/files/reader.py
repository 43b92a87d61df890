"""Reading, parsing and migrating JSON and TOML files. Each error is one line with the file and position."""

import io
import json
import os
import re
import tomllib
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from navalsim_core.errors import NavalsimError, describe_unprintable, quote_value
from navalsim_core.files.converter import structure_data
from navalsim_core.validation import parse_path

MAX_TOML_BYTES = 2_000_000
_MAX_JSON_BYTES = 1_000_000_000
_NESTING_ERROR = "its brackets are nested hundreds deep; no format needs more than 32 levels"
_ENCODING_ERROR = "is not UTF-8 text; save it as UTF-8"

Migration = Callable[[dict[str, Any]], dict[str, Any] | None]
"""Converts a file's content to the next format. It returns the result, or None if it works in place."""


def migrate_content(data: object, migrations: Sequence[Migration], location: object) -> dict[str, Any]:
    """Return `data` migrated to the latest format, without its `format` key.

    Call it before validation, which would report a newer format's keys as unknown.
    """
    latest_format = len(migrations) + 1
    if not isinstance(data, Mapping) or "format" not in data:
        raise NavalsimError(f"{location}: format is missing; start the file with format {latest_format}")
    content = dict(data)
    file_format = content.pop("format")
    if isinstance(file_format, bool) or file_format not in range(1, latest_format + 1):
        supported = "1" if latest_format == 1 else f"1 to {latest_format}"
        is_newer = isinstance(file_format, int) and file_format > latest_format
        advice = "upgrade navalsim" if is_newer else f"write the number {latest_format}"
        raise NavalsimError(
            f"{location}: this release reads format {supported}, not {quote_value(file_format)}; {advice}"
        )
    try:
        for migration in migrations[int(file_format) - 1 :]:
            if (migrated := migration(content)) is not None:
                content = migrated
    except (LookupError, TypeError, AttributeError) as error:
        raise NavalsimError(f"{location}: does not match the schema of format {file_format}") from error
    return content


def _read_bytes(path: Path, max_bytes: int) -> bytes:
    try:
        if path.stat().st_size > max_bytes:
            raise NavalsimError(f"{path}: is larger than the limit of {max_bytes // 1_000_000} MB")
        return path.read_bytes()
    except OSError as error:
        # Editors append `.txt` automatically, and Windows hides that extension.
        rename_advice = f"; is it {path.name}.txt? Rename that" if os.path.isfile(f"{path}.txt") else ""  # noqa: PTH113
        raise NavalsimError(f"{path}: cannot be read: {error.strerror}{rename_advice}") from None


def read_text(path: Path, max_bytes: int) -> str:
    """Return the UTF-8 text at `path`, with universal newlines and no byte-order mark."""
    try:
        return io.TextIOWrapper(io.BytesIO(_read_bytes(path, max_bytes)), "utf-8-sig").read()
    except UnicodeDecodeError:
        raise NavalsimError(f"{path}: {_ENCODING_ERROR}") from None


def read_json(path: str | os.PathLike[str]) -> Any:
    """Return the content of the JSON file at `path`. A syntax error or duplicate key is a `NavalsimError`."""
    file = parse_path(path, "the file to read")
    return parse_json(_read_bytes(file, _MAX_JSON_BYTES), file)


def parse_json(text: str | bytes, location: object) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_build_unique_dict)
    except json.JSONDecodeError as error:
        advice = _suggest_syntax_fix(error.doc, error.lineno, "JSON")
        message = f"line {error.lineno}, column {error.colno}: {error.msg}; {advice}"
    except UnicodeDecodeError:
        message = _ENCODING_ERROR
    except RecursionError:
        message = _NESTING_ERROR
    except ValueError as error:
        message = str(error)
    raise NavalsimError(f"{location}: {message}")


def _build_unique_dict(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Return `dict(pairs)`. Reject a duplicate key, because one of its values would be lost silently."""
    if len(result := dict(pairs)) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise NavalsimError(f"the key {quote_value(key)} is given twice; keep one")
    return result


def parse_toml(text: str, location: object) -> Any:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise NavalsimError(f"{location}: {_NESTING_ERROR}") from None
    except ValueError as error:
        line_match = re.search(r"at line (\d+)", str(error))
        advice = _suggest_syntax_fix(text, int(line_match[1]) if line_match else 0, "TOML")
        raise NavalsimError(f"{location}: {error}; {advice}") from None


def _suggest_syntax_fix(text: str, line_number: int, language: str) -> str:
    """Return advice for the syntax error at `line_number`, naming common copy-and-paste artefacts."""
    lines = text.split("\n")
    line = lines[line_number - 1].removesuffix("\r").replace("\t", " ")
    context = "\n".join(lines[max(0, line_number - 2) : line_number + 1])
    if re.search("[\u2018-\u201f\u00ab\u00bb]", line):
        return 'that line has curly quotes; type straight ones (")'
    if line.lstrip().startswith("```"):
        return "that line is a Markdown fence; remove it"
    if language == "JSON" and re.search(r"(^|[\s,])(//|/\*|#)", re.sub(r'"(\\.|[^"])*"', "", line)):
        return 'JSON has no comments; remove it, or make it a "note"'
    if language == "JSON" and re.search(r",\s*[]}]", context):
        return "JSON has no comma before a closing bracket; remove it"
    return f"fix the {language} at that position{describe_unprintable(line)}"


def read_document[T](
    path: str | os.PathLike[str], kind: type[T], migrations: Sequence[Migration] = (), *, toml: bool = False
) -> T:
    """Read the JSON file at `path`, or the TOML file if `toml`, as a strictly validated attrs class `kind`.

    The file's `format` counts from 1. Each of `migrations` converts one format's content to the next format,
    and returns the result, or None if it works in place.
    """
    file = parse_path(path, "the file to read")
    data = parse_toml(read_text(file, MAX_TOML_BYTES), file) if toml else read_json(file)
    return structure_data(migrate_content(data, migrations, file), kind, file)
