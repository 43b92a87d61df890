"""Every relative link and image in the repository's Markdown has an existing target."""

import functools
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
DIRECTORIES = [path for path in ROOT.glob("[!.]*") if path.is_dir() and path.name not in ("build", "dist")]
PAGES = sorted([*ROOT.glob("*.md"), *(page for directory in DIRECTORIES for page in directory.rglob("*.md"))])


def render_html(page):
    return MarkdownIt().enable("table").render(page.read_text(encoding="utf-8"))


@functools.cache
def collect_anchors(page):
    """Return the anchor that a Git hosting site generates for each heading of `page`."""
    headings = re.findall(r"<h\d>(.*?)</h\d>", render_html(page))
    return {re.sub(r"<.*?>|&\w+;|[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


def find_broken_links(page):
    for link in re.findall(r'<\w+ [^>]*?(?:href|src)="(.*?)"', render_html(page)):
        parts = urlsplit(link)
        if not parts.scheme:
            target = page.parent / unquote(parts.path) if parts.path else page
            heading = unquote(parts.fragment) if target.suffix == ".md" else ""
            if not target.exists() or (heading and heading not in collect_anchors(target)):
                yield link


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_page_has_no_broken_links(page):
    assert list(find_broken_links(page)) == []


def test_missing_page_image_or_heading_is_detected(tmp_path):
    page = tmp_path / "a page.md"
    page.write_text(
        "# The `brig`'s guns\n"
        "[sound](a%20page.md#the-brigs-guns) [outside](https://example.com) `[code](a.md)`\n"
        '[![poster](b.jpg)](c.mp4) [heading](#d) <img alt="" src="e.png">\n'
    )
    assert list(find_broken_links(page)) == ["c.mp4", "b.jpg", "#d", "e.png"]
