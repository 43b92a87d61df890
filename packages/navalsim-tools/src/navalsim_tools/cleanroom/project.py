"""Reading of the files to check, and the `Violation` record."""

import json
import logging
import os
from pathlib import Path
from typing import Any, NoReturn

from attrs import field, frozen
from bs4 import UnicodeDammit
from pathspec import GitIgnoreSpec

from navalsim_core import NavalsimError

_ENCODINGS = ("utf-8", "cp1252", "latin-1")  # for a file with no BOM; Latin-1 accepts any bytes
_MEDIA_SUFFIXES = (".gif", ".ico", ".jpeg", ".jpg", ".mp4", ".ogg", ".otf", ".png", ".ttf", ".wav", ".webp")

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it warns about every empty file


@frozen(order=True)
class Violation:
    """A rule violation. Equality ignores `advice` and `line`, so it survives a move within its file."""

    rule: str
    file: str
    subject: str
    advice: str = field(eq=False, order=False, default="")
    line: int | None = field(eq=False, order=False, default=None)

    def __str__(self) -> str:
        location = f"{self.file}:{self.line}" if self.line else self.file
        return f"{location}: {self.rule}: {self.subject}: {self.advice}"


def read_text(path: Path) -> str | None:
    """Return the decoded text of `path`: "" for an image, audio or font file, and None for other binaries."""
    try:
        text = UnicodeDammit(path.read_bytes(), user_encodings=_ENCODINGS).unicode_markup or ""
    except OSError as error:
        _raise_read_error(error)

    if "\0" not in text:
        return text
    return "" if path.suffix.lower() in _MEDIA_SUFFIXES else None


def _raise_read_error(error: OSError) -> NoReturn:
    raise NavalsimError(f"{error.filename}: cannot be read: {error.strerror}") from None


def read_directory(root: Path) -> dict[str, str]:
    """Return the text of each non-empty text file under `root`, keyed by relative path."""
    texts = _read_tree(root, GitIgnoreSpec.from_lines([".git"]))
    return {name: text for name, text in texts.items() if text}


def read_project(root: Path) -> dict[str, str | None]:
    """Return `read_text` of each file under `root` that git does not ignore, keyed by relative path."""
    ignore_files = [path for name in (".gitignore", ".git/info/exclude") if (path := root / name).is_file()]
    patterns = [line for path in ignore_files for line in (read_text(path) or "").splitlines()]
    return _read_tree(root, GitIgnoreSpec.from_lines([*patterns, ".git", "__pycache__/"]))


def _read_tree(root: Path, ignored: GitIgnoreSpec) -> dict[str, str | None]:
    texts = {}
    for directory, children, names in os.walk(root, onerror=_raise_read_error):
        prefix = f"{Path(directory).relative_to(root).as_posix()}/".removeprefix("./")
        children[:] = [name for name in children if not ignored.match_file(f"{prefix}{name}/")]
        for name in (prefix + name for name in names):
            if (root / name).is_file() and not ignored.match_file(name):
                texts[name] = read_text(root / name)
    return dict(sorted(texts.items()))


def is_json(file: str) -> bool:
    return file.lower().endswith(".json")


def parse_json(file: str, text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise NavalsimError(f"{file}: is not JSON: {error}") from None


def get_line_number(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1
