from pathlib import Path

import pytest

from navalsim_view.ui.draw import fonts, theme
from navalsim_view.ui.draw.atlas import Atlas


def get_font_file_name(word):
    return Path(fonts.select_font(word, "Regular", 20).path).name


@pytest.mark.parametrize("word", ["Anne", "Zoë", "Ζωή", "Иван", "Nguyễn", "←×…’", "\U0010fffd"])
def test_bundled_font_is_used_unless_another_has_more_glyphs(word):
    assert get_font_file_name(word) == "SourceSerifPro-Regular.ttf"


def test_unsupported_script_falls_back_to_system_font():
    if not any(path.endswith("DejaVuSans.ttf") for path in fonts._find_system_fonts()):
        pytest.skip("install fonts-dejavu-core")
    assert get_font_file_name("שרה") == "DejaVuSans.ttf"


@pytest.mark.parametrize("word", ["ש" + "\u0301" * 23, "ש" + "\u0329" * 23, "\u0301", "𒐫" * 24])
def test_word_height_is_clipped(word):
    ((region, _),), _ = Atlas(1).layout_text(word, theme.STRONG)
    assert region.height < 2 * theme.STRONG.size
