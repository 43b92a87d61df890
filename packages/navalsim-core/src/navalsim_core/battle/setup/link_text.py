"""Extracts a battle link's query from pasted text, such as a sentence, an email or forum markup."""

import html
import re
import unicodedata
from collections.abc import Callable, Collection
from urllib.parse import unquote

from navalsim_core.errors import NavalsimError

_REPLACEMENTS_BY_CATEGORY = {"Cf": "", "Pd": "-"}  # invisible format characters, and dashes
_PREFIX = re.compile(r"\n?".join("navalsim://battle") + r"\n?/?\n?\?")
_TARGET_MARKUP = re.compile(r"(?:\]\(<?|(?:href|\[url)=[\"']?)$")
"""Markdown, HTML or BBCode that makes the following link a hyperlink's target."""
_TERMINATOR = re.compile(r"""[<>\]"。、]|\[/|\)\[|\s\|\s|\n\n|\W[a-z]+://""")
_KEY = re.compile(r"(?:^|&)\s*[a-z\n]+\s*=")
_WORD_END = re.compile(r"(?<=[^\W_])(?=[\W_]*(?:\s|$))")
_QUANTITY_SUFFIX = re.compile(
    r"\s*[.,:]?\s*(?:\d|(?:[ap]\.?m|k?m|nm|mph|kph|ft|feet|miles?|metres|meters)\b)"
)
"""More digits or a foreign unit after a number. To drop it as prose would change the value."""


def extract_query(pasted: str, list_names: Callable[[], Collection[str]]) -> str | None:
    """Return the text after the link's `?`, or None if `pasted` has no link.

    `list_names` returns the names that a value can contain. It is called only if words follow the link.
    """
    text = _normalize_text(pasted)
    prefixes = list(_PREFIX.finditer(text))
    ends = [*(prefix.start() for prefix in prefixes[1:]), None]
    targets, others = set[str](), set[str]()
    for prefix, end in zip(prefixes, ends, strict=False):
        before, query = text[: prefix.start()], _TERMINATOR.split(text[prefix.end() : end])[0]
        query = _trim_prose(query, list_names, follows_prose=any(map(str.isalpha, before)))
        (targets if _TARGET_MARKUP.search(before) else others).add(query.replace("\n", ""))
    if len(queries := targets or others) > 1:
        raise NavalsimError(f"the text holds {len(queries)} different battle links; keep one")
    return next(iter(queries), None)


def _normalize_text(pasted: str) -> str:
    """Undo escaping and typographic substitution, and remove the `>` quoting of a reply."""
    text = unicodedata.normalize("NFKC", html.unescape(unquote(pasted))).lower()
    text = text.replace("\N{EM DASH}", "- ").replace("\\", "")
    text = "".join(_REPLACEMENTS_BY_CATEGORY.get(unicodedata.category(char), char) for char in text)
    return "\n".join(line.lstrip("> \t") for line in text.splitlines())


def _trim_prose(query: str, list_names: Callable[[], Collection[str]], *, follows_prose: bool) -> str:
    """Cut `query` after its last value. Text that may belong to that value is kept, to be validated."""
    start = max((key.end() for key in _KEY.finditer(query)), default=0)
    value = query[start:]
    if not (ends := [match.start() for match in _WORD_END.finditer(value)]):
        return query.rstrip()
    names = set(map(_strip_separators, list_names() if len(ends) > 1 else ()))

    def is_known(words: list[str]) -> bool:
        return names.issuperset(filter(None, map(_strip_separators, words)))

    end = max((end for end in ends if is_known(re.split("[,:]", value[:end]))), default=ends[0])
    remainder = value[end : ends[-1]]
    if value[end - 1].isdigit():
        is_ambiguous = bool(_QUANTITY_SUFFIX.match(remainder))
    else:
        is_list = re.fullmatch(r"(\s*[,:]\s*[\w-]+)+", remainder) or is_known(remainder.split())
        is_ambiguous = bool(is_list) and not follows_prose
    return query[: start + (ends[-1] if is_ambiguous else end)]


def _strip_separators(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name)
