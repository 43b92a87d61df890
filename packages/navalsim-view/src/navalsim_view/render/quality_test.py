from types import SimpleNamespace

import pytest

from navalsim_core import NavalsimError
from navalsim_view.render.quality import QUALITIES, Quality


@pytest.mark.parametrize(
    ("renderer", "name"),
    [("llvmpipe (LLVM 15.0.6, 256 bits)", "low"), ("Apple Software Renderer", "low"), ("AMD Radeon", "high")],
)
def test_software_renderer_defaults_to_low(renderer, name):
    assert Quality.get_default(SimpleNamespace(info={"GL_RENDERER": renderer})).name == name


def test_from_name_ignores_case_and_lists_choices_on_error():
    assert Quality.from_name(" High ").name == "high"
    with pytest.raises(NavalsimError, match=r"'ultra'.*low, medium, high"):
        Quality.from_name("ultra")


def test_pixel_count_is_limited_in_window_but_not_offscreen():
    limits = [quality.limit_for_window().max_pixels for quality in QUALITIES.values()]
    assert limits == [960 * 540, 1920 * 1080, 2560 * 1600]
    assert Quality.from_name("high").max_pixels is None
