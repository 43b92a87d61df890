"""Selects the bundled font, or a system font for characters that it lacks, as in players' names."""

from contextlib import suppress
from functools import cache, lru_cache
from importlib.resources import files

from PIL import ImageFont

_SYSTEM_FONTS = (
    *("DejaVuSans.ttf", "NotoSansCJK-Regular.ttc"),  # Linux
    *("segoeui.ttf", "msyh.ttc", "malgun.ttf"),  # Windows
    "Arial Unicode.ttf",  # macOS
)
_UNMAPPED_CHAR = "\uffff"
_PROBE_SIZE_PX = 16


def select_font(word: str, weight: str, size_px: float) -> ImageFont.FreeTypeFont:
    """Return the first font that lacks the fewest glyphs of `word`. A missing glyph renders as a box."""
    path = str(files("font_source_serif_pro") / "files" / f"SourceSerifPro-{weight}.ttf")
    if not word.isascii() and not word.isspace() and _count_missing_glyphs(path, word):
        path = min(
            [path, *_find_system_fonts()], key=lambda candidate: _count_missing_glyphs(candidate, word)
        )
    return _load_font(path, size_px)


@lru_cache(maxsize=32)
def _load_font(path: str, size_px: float) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size_px)


@cache
def _find_system_fonts() -> list[str]:
    paths = []
    for name in _SYSTEM_FONTS:
        with suppress(OSError):
            paths.append(str(ImageFont.truetype(name).path))
    return paths


def _count_missing_glyphs(path: str, word: str) -> int:
    return sum(_rasterize_glyph(path, char) == _rasterize_glyph(path, _UNMAPPED_CHAR) for char in word)


@lru_cache(maxsize=4096)
def _rasterize_glyph(path: str, char: str) -> bytes:
    return bytes(_load_font(path, _PROBE_SIZE_PX).getmask(char))
