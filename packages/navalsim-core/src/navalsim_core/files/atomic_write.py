"""Atomic file replacement through a temporary file."""

import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from navalsim_core.errors import NavalsimError
from navalsim_core.validation import parse_path

_MAX_NAME_SUFFIX_LENGTH = 40  # keeps the temporary name within the file system's limit


@contextmanager
def write_atomically(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a temporary path with the directory and extension of `path`, which it replaces on success.

    An exception, an interrupt or a full disk leaves `path` unchanged. A missing directory or a read-only file
    raises `NavalsimError` on entry. If another program has locked `path`, the error names the new file.
    """
    try:
        target = Path(os.path.realpath(parse_path(path, "the file to write")))
        _check_replaceable(target, path)
        name_suffix = target.name[-_MAX_NAME_SUFFIX_LENGTH:]
        temp_path = target.with_name(f".navalsim-{secrets.token_hex(4)}-{name_suffix}")
        try:
            temp_path.touch(exist_ok=False)  # fails early if the directory is not writable
            temp_path.unlink()
            yield temp_path
            with temp_path.open("rb+") as file:
                os.fsync(file.fileno())
            _replace_target(temp_path, target, path)
        finally:
            if temp_path.exists():
                temp_path.unlink()
    except OSError as error:
        reason = error.strerror or error
        raise NavalsimError(
            f"{path}: cannot be written: {reason}; check its directory and disk space"
        ) from None


def _check_replaceable(target: Path, path: object) -> None:
    """Raise unless `target` is absent or a writable file. A rename would silently replace a read-only one."""
    if not target.exists():
        return
    if not target.is_file():
        raise NavalsimError(f"{path}: is a directory or a device; name a file")
    if not (target.stat().st_mode & (stat.S_IWUSR | stat.S_IWGRP) and os.access(target, os.W_OK)):
        raise NavalsimError(f"{path}: is read-only; name another file, or make it writable")


def _replace_target(temp_path: Path, target: Path, path: object) -> None:
    if target.exists():
        shutil.copymode(target, temp_path)
    try:
        temp_path.replace(target)
    except PermissionError:  # Windows cannot replace a file that another program has open
        fallback_path = target.with_stem(f"{target.stem}-new")
        while fallback_path.exists():
            fallback_path = fallback_path.with_stem(f"{target.stem}-new-{secrets.token_hex(2)}")
        temp_path.rename(fallback_path)
        raise NavalsimError(
            f"{path}: cannot be replaced while another program has it open; the new one is {fallback_path}"
        ) from None
