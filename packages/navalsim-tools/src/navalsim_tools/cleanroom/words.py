"""Checks for gendered pronouns, other games' names, and real ships' names outside citations."""

import hashlib
import re
import unicodedata
from collections.abc import Collection, Iterator
from pathlib import Path

from attrs import frozen

from navalsim_core import Decoder, NavalsimError, read_json
from navalsim_tools.cleanroom.project import Violation, get_line_number, is_json

WORD_LIST = "cleanroom/words.json"
"""The only file that may contain the forbidden pronouns and ship names."""


@frozen
class _WordLists:
    note: str
    pronouns: list[str]
    ship_prefixes: list[str]
    ships: list[str]
    ships_when_capitalised: list[str]
    other_games: list[str]


_PATH = Path(__file__).with_name("words.json")
_LISTS = Decoder().decode(read_json(_PATH), _WordLists, _PATH)
_GAME_HASHES = frozenset(_LISTS.other_games)
_MAX_NAME_WORDS = 6

# Splits at case changes, so that names are also found inside identifiers.
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_BASE64 = re.compile(r"[A-Za-z0-9+/=]{100,}")
_SHIP_PREFIX = re.compile(rf"\b(?:{'|'.join(_LISTS.ship_prefixes)})\.? +[*_]*[A-Z]\w+")
_CITATION_FIELD = re.compile(r'"(?:source|note|title|address)"\s*:\s*"(?:[^"\\]|\\.)*"')


def hash_name(name: str) -> str:
    """Hash `name`, ignoring spacing and punctuation. The hash of a lower-case name matches any case."""
    if not 0 < len(words := _WORD.findall(_strip_accents(name))) <= _MAX_NAME_WORDS:
        raise NavalsimError(f"NAME must be 1 to {_MAX_NAME_WORDS} words in Latin letters; give part of it")
    return _hash_text("".join(words))


def _hash_text(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _strip_accents(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))


def _blank_matches(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda match: "\n" * match[0].count("\n") + " ", text)


def check_words(file: str, text: str, sources: Collection[str]) -> Iterator[Violation]:
    """Yield the word violations in `text` and in the name `file`, which counts as an extra last line."""
    text = _blank_matches(_BASE64, _strip_accents(f"{text}\n{file}"))
    yield from _find_other_games(file, text)
    if not file.endswith(WORD_LIST):
        yield from _find_pronouns(file, text)
        yield from _find_real_ships(file, _strip_citations(file, text, sources))


def _find_pronouns(file: str, text: str) -> Iterator[Violation]:
    for word in _WORD.finditer(text):
        if word[0].lower() in _LISTS.pronouns:
            line = get_line_number(text, word.start())
            yield Violation("pronoun", file, word[0].lower(), 'a ship is "it"', line)


def _find_other_games(file: str, text: str) -> Iterator[Violation]:
    words = list(_WORD.finditer(text))
    spellings = [word[0] for word in words]
    for start, word in enumerate(words):
        name = ""
        for spelling in spellings[start : start + _MAX_NAME_WORDS]:
            name += spelling
            for variant in {name.lower(), name}:
                if (digest := _hash_text(variant)) in _GAME_HASHES:
                    advice = "a name on this line is another game's; remove it"
                    yield Violation("other-game", file, digest, advice, get_line_number(text, word.start()))


def _strip_citations(file: str, text: str, sources: Collection[str]) -> str:
    """Blank the citations in `text`: source fields in JSON, or else lines that contain a key of `sources`."""
    key_pattern = rf"(?<![\w-])(?:{'|'.join(map(re.escape, sorted(sources))) or '(?!)'})(?![\w-])"
    if is_json(file):
        return _blank_matches(re.compile(rf'"{key_pattern}"\s*:'), _blank_matches(_CITATION_FIELD, text))
    return "\n".join("" if re.search(key_pattern, line) else line for line in text.split("\n"))


def _find_real_ships(file: str, text: str) -> Iterator[Violation]:
    matches = [
        word
        for word in _WORD.finditer(text)
        if word[0].lower() in _LISTS.ships
        or (word[0][0].isupper() and word[0].lower() in _LISTS.ships_when_capitalised)
    ]
    ends = {word.end() for word in matches}
    for name in [*matches, *(match for match in _SHIP_PREFIX.finditer(text) if match.end() not in ends)]:
        advice = "a real ship appears only in a citation; cite its source's key on this line, or remove it"
        yield Violation("real-ship", file, name[0].lower(), advice, get_line_number(text, name.start()))
