"""Write spec/guesses.md: every value in the data that is a guess or still needs a citation."""

import json
from itertools import groupby

from _pages import ROOT, format_table, write_page

from navalsim_core import RULESETS, data_folder, load_rules

PATH = ROOT / "spec" / "guesses.md"

TEMPLATE = """\
# Guesses and missing citations

<!-- Made by scripts/docs/guesses.py. Change the data and run `nox -s docs`. -->

The data holds {total} values. {cited} are cited to a source in [data/sources.json](../data/sources.json) or
[data/extended/sources.json](../data/extended/sources.json), and played as cited.
The rest are listed here, in the unit that each name ends with. Each file's notes say more.

| List | Values | Meaning |
|---|---|---|
{summary}
{lists}"""

CATEGORIES = {
    "Citation needed": (
        "A source should exist, and none has been found.",
        lambda value: value.mark == "citation needed",
    ),
    "Cited, but changed for play": (
        "The base has a source, and the game uses another value.",
        lambda value: value.source and value.game is not None,
    ),
    "Tuning guesses": ("There is no source; play sets it.", lambda value: value.mark == "tuning guess"),
}


def list_cells(key_path: str, value, stats) -> tuple[str, ...]:
    stat = stats.get(key_path.rpartition(".")[2])
    game = "" if value.game is None else f"{value.game:g}"
    return f"`{key_path.removeprefix('stats.')}`", f"{value.base:g}", game, stat.meaning if stat else ""


def is_defined_in(ruleset: str, file: str, key_path: str) -> bool:
    """Return whether the directory of `ruleset` defines `key_path` in `file`, even with the launch value."""
    path = data_folder() / ruleset / file
    node = json.loads(path.read_bytes()) if path.exists() else {}
    for key in key_path.split("."):
        node = node.get(key, {})
    return bool(node)


def generate_text() -> str:
    rules = load_rules()
    values = rules.values()
    for name in RULESETS[1:]:
        values += [
            (f"{name}/{entry[0]}", *entry[1:])
            for entry in rules.under(name).values()
            if is_defined_in(name, *entry[:2])
        ]
    summary, lists, listed_count = [], [], 0
    for title, (meaning, predicate) in CATEGORIES.items():
        entries = [entry for entry in values if predicate(entry[2])]
        listed_count += len(entries)
        anchor = title.lower().replace(",", "").replace(" ", "-")
        summary.append(f"| [{title}](#{anchor}) | {len(entries)} | {meaning} |")
        lists += ["", f"## {title}"]
        for file, group in groupby(entries, lambda entry: entry[0]):
            rows = [list_cells(key_path, value, rules.stats) for _, key_path, value in group]
            table = format_table(("Value", "Base", "Game", "Meaning"), rows)
            lists += ["", f"### [{file}](../data/{file})", "", table]
    return TEMPLATE.format(
        total=len(values),
        cited=len(values) - listed_count,
        summary="\n".join(summary),
        lists="\n".join(lists) + "\n",
    )


if __name__ == "__main__":
    write_page(PATH, generate_text())
