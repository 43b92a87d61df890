"""Every rule in spec/ cites at least one test, and each cited test exists."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted(ROOT.glob("spec/*.md"))
CITABLE_PATHS = [
    ROOT / "noxfile.py",
    *ROOT.glob("checks/*_test.py"),
    *ROOT.glob("packages/*/src/**/*_test.py"),
]

RULE_TABLE = re.compile(r"^\|[^\n]*\| *Held by *\|\n\|[-:| ]+\|\n((?:\|.*\n?)+)", re.MULTILINE)
CITATION = re.compile(r"`([\w/]+\.py)::(\w+)`")


def find_citation_errors(page):
    for table in RULE_TABLE.findall(page):
        for row in table.splitlines():
            if not CITATION.search(row.rstrip("| ").rpartition("|")[2]):
                yield f"no test holds this rule: {row}"
    for file, name in CITATION.findall(page):
        paths = [path for path in CITABLE_PATHS if path.as_posix().endswith(f"/{file}")]
        if len(paths) != 1:
            yield f"{file} names {len(paths)} files; give just enough of its path to name one"
        elif name not in list_citable_names(paths[0]):
            yield f"{file} has no {name}"


def list_citable_names(path):
    """Return the names of the tests in `path`, or of the sessions if it is the noxfile."""
    names = {node.name for node in ast.parse(path.read_bytes()).body if isinstance(node, ast.FunctionDef)}
    return names if path.name == "noxfile.py" else {name for name in names if name.startswith("test_")}


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_every_rule_cites_existing_tests(page):
    assert list(find_citation_errors(page.read_text(encoding="utf-8"))) == []


def test_index_lists_every_page():
    index = (ROOT / "spec" / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in PAGES if f"]({page.name})" not in index] == ["README.md"]


@pytest.mark.parametrize(
    ("citation", "expected"),
    [
        ("to do", "no test holds this rule"),
        ("`spec_test.py::test_gone`", "has no test_gone"),
        ("`spec_test.py::list_citable_names`", "has no list_citable_names"),
        ("`gone_test.py::test_it`", "names 0 files"),
        ("`cli_test.py::test_it`", "give just enough of its path"),
    ],
)
def test_invalid_citation_is_detected(citation, expected):
    page = f"| Rule | Held by |\n|---|---|\n| One. | `noxfile.py::lint` |\n| Two. | {citation} |\n"
    (error,) = find_citation_errors(page)
    assert expected in error
