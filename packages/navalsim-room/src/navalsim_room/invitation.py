"""Parsing of invitations and server addresses."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Self
from urllib.parse import unquote

from websockets.exceptions import InvalidURI
from websockets.uri import parse_uri

from navalsim_core import NavalsimError

_SURROUNDING_CHARACTERS = " \t\r\n\ufeff\"'<>“”‘’"  # noqa: RUF001
_SCHEME_PATTERN = re.compile(r"(?<![a-z])wss?:", re.IGNORECASE)
_REPLY_PREFIX_PATTERN = re.compile(r"(?<=[\r\n])[ >]+")  # the prefix of a quoted line in an email
_KEY_PATTERN = re.compile(r"(?:\s*[0-9a-f]){32}(?![0-9a-f])")


@dataclass(frozen=True)
class Invitation:
    """A server's `address` and a room's `key`, written `ADDRESS#KEY` so that no proxy logs the key."""

    address: str
    key: str

    @staticmethod
    def resembles(text: str) -> bool:
        """Return True if `text` looks like an invitation, as opposed to a battle link."""
        return _SCHEME_PATTERN.search(text) is not None

    @classmethod
    def read(cls, text: str) -> Self:
        """Parse `text`, ignoring surrounding quotes or words, line breaks and the case of the key."""
        text = "".join(character for character in text if unicodedata.category(character) != "Cf")
        text = _REPLY_PREFIX_PATTERN.sub("", text)
        scheme_match = _SCHEME_PATTERN.search(text)
        text = text[scheme_match.start() if scheme_match else 0 :]
        address, _, fragment = (text if "#" in text else unquote(text)).partition("#")
        if not (key := _KEY_PATTERN.match(fragment.lower())):
            raise NavalsimError("an invitation ends with # and a key of 32 characters; copy all of it")
        return cls(checked_address("".join(address.split())), "".join(key[0].split()))

    def __str__(self) -> str:
        return f"{self.address}#{self.key}"


def checked_address(text: str) -> str:
    """Return the server address in `text`, such as `wss://example.org/rooms`, without quotes or spaces."""
    address = text.strip(_SURROUNDING_CHARACTERS)
    try:
        parse_uri(address)
    except InvalidURI, ValueError:
        raise NavalsimError(
            f"{address[:60]!r} is not a server's address; give one such as ws://HOST:PORT or wss://HOST/PATH"
        ) from None
    return address
