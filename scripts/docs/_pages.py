"""Markdown formatting and file output for the scripts in this directory."""

from collections.abc import Iterable, Sequence
from pathlib import Path

ROOT = Path(__file__).parents[2]
REFERENCE = ROOT / "docs" / "reference"


def format_row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def format_table(headings: Sequence[str], rows: Iterable[Iterable[str]]) -> str:
    lines = [format_row(*headings), "|" + "---|" * len(headings)]
    return "\n".join(lines + [format_row(*row) for row in rows])


def write_page(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8", newline="\n")
