"""Profiles: each is a directory of one player's files, chosen by name."""

import ntpath
import re
import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import attrs
from attrs import Factory, define

from navalsim_core import NavalsimError
from navalsim_room import checked_name
from navalsim_view.storage.directories import get_home_directory
from navalsim_view.storage.document import Document

DEFAULT_NAME = "Captain"

_UNSAFE_CHARACTER = re.compile(r'[<>:"/\\|?*%.]')


@define
class Progress:
    completed_lessons: list[str] = Factory(list)
    shown_hints: list[str] = Factory(list)
    used_actions: list[str] = Factory(list)
    last_link: str = ""
    """The link of the Battle Builder's last set-up."""


@define
class _Selection:
    profile: str = DEFAULT_NAME


class Profile:
    """Nothing is written, and `directory` need not exist, until there is something to save."""

    def __init__(self, name: str | None = None) -> None:
        """Open the profile `name`, ignoring case, or by default the one that was last selected."""
        self.notices: list[str] = []
        """Messages for the player about damaged files and failed saves. The game removes those it shows."""
        self._selection = Document(get_home_directory() / "profiles.json", _Selection, self.notices.append)
        self.name = _resolve_name(self._get_selected_name() if name is None else name)
        self.directory = _get_profiles_directory() / _encode_name(self.name)
        self.save_error = ""
        """Why the last `save` failed, or "". The game continues, and the next save retries."""
        self._documents: list[Document[Any]] = [self._selection]
        self.progress = self.open_document("progress.json", Progress).value

    def open_document[T: attrs.AttrsInstance](self, file_name: str, kind: type[T]) -> Document[T]:
        """Load `file_name` from `directory`. From now on, `save` writes its changes."""
        self._documents.append(document := Document(self.directory / file_name, kind, self.notices.append))
        return document

    def select(self) -> None:
        """Create this profile if it is new, and make it the one that the game starts with."""
        with suppress(OSError):  # `save` reports it
            self.directory.mkdir(parents=True, exist_ok=True)
        self._selection.value.profile = self.name
        self.save()

    def save(self) -> None:
        """Save every document that has changed. The first of consecutive failures adds a notice."""
        error_message = ""
        for document in self._documents:
            try:
                document.save()
            except NavalsimError as error:
                error_message = str(error)
        if error_message and not self.save_error:
            self.notices.append(f"Your settings and progress are not being saved. {error_message}")
        self.save_error = error_message

    def _get_selected_name(self) -> str:
        with suppress(NavalsimError):
            return checked_name(self._selection.value.profile)
        return DEFAULT_NAME


def list_profile_names() -> list[str]:
    """Return the names of the existing profiles, in alphabetical order."""
    names = []
    for directory in _get_profiles_directory().glob("*/"):
        with suppress(NavalsimError):  # a directory that the game did not create
            if _encode_name(name := checked_name(unquote(directory.name))) == directory.name:
                names.append(name)
    return sorted(names, key=str.casefold)


def _get_profiles_directory() -> Path:
    return get_home_directory() / "profiles"


def _resolve_name(name: str) -> str:
    """Return the existing name that equals `name` on a case-insensitive file system, or else `name`."""
    name = checked_name(unicodedata.normalize("NFC", name))
    return next((other for other in list_profile_names() if other.casefold() == name.casefold()), name)


def _encode_name(name: str) -> str:
    """Return `name`, percent-encoded where needed to be one directory name on every platform."""
    encoded = _UNSAFE_CHARACTER.sub(lambda match: f"%{ord(match[0]):02X}", name)
    return f"%{ord(encoded[0]):02X}{encoded[1:]}" if ntpath.isreserved(encoded) else encoded
