"""Seat tokens, kept so that an invitation regains a seat after a crash.

Each token has its own file, so windows do not overwrite each other. Its name hashes the address and token.
"""

import hashlib
import time
from contextlib import suppress
from pathlib import Path

from navalsim_view.storage.directories import get_home_directory

_MAX_AGE_S = 7 * 24 * 3600
"""Longer than any stay in a room. Tuning guess."""


def save_token(address: str, token: str) -> None:
    """Store `token` for the server at `address`, readable only by the user. Raises `OSError`."""
    path = _get_path(address, token)
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    path.touch(0o600)
    path.write_text(token, "utf-8")


def load_tokens(address: str) -> list[str]:
    """Return the tokens that the server at `address` issued, newest first. Delete all expired ones."""
    entries = []
    for path in (get_home_directory() / "seats").glob("*.token"):
        with suppress(OSError, UnicodeError):  # deleted by another window, or corrupt
            if time.time() - (saved_at := path.stat().st_mtime) > _MAX_AGE_S:
                path.unlink()
            elif path == _get_path(address, token := path.read_text("utf-8")):
                entries.append((saved_at, token))
    return [token for _, token in sorted(entries, reverse=True)]


def delete_token(address: str, token: str) -> None:
    with suppress(OSError):  # a leftover file expires
        _get_path(address, token).unlink()


def _get_path(address: str, token: str) -> Path:
    digest = hashlib.sha256(f"{address}#{token}".encode()).hexdigest()
    return get_home_directory() / "seats" / f"{digest}.token"
