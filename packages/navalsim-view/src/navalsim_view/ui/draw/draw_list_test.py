import numpy as np
import pytest

from navalsim_view.compositing.offscreen import OffscreenRenderer
from navalsim_view.render.quality import Quality
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import MIN_UI_SIZE, UiContext
from navalsim_view.ui.draw.rect import Rect

WHITE = (1, 1, 1, 1)


def render_red_channel(draw):
    with OffscreenRenderer.open(Quality.from_name("low")) as renderer:
        image = renderer.render_frame(None, UiContext().build_draw_list(draw))
    return np.asarray(image)[..., 0]


@pytest.mark.parametrize(
    "size", [(320, 200), (1024, 600), (600, 1024), (1920, 1080), (3440, 1440), (3840, 2160)]
)
def test_bounds_are_at_least_min_ui_size(size):
    bounds = UiContext(size).build_draw_list(lambda _: None).bounds
    assert bounds.width >= MIN_UI_SIZE[0]
    assert bounds.height >= MIN_UI_SIZE[1]


def test_group_is_cached_and_digits_reuse_atlas_regions():
    display, calls = UiContext(), []

    def draw_digits(ctx):
        calls.append(ctx.draw_text(0, 0, "0123456789 yd", theme.BODY, WHITE))

    atlas = display.build_draw_list(lambda ui: ui.draw_cached(0, 0, draw_digits)).atlas
    region_count = len(atlas.regions)
    display.build_draw_list(
        lambda ui: (ui.draw_cached(50, 9, draw_digits), ui.draw_text(0, 0, "1805 yd", theme.BODY, WHITE))
    )
    assert (len(calls), len(atlas.regions)) == (1, region_count)


def test_full_atlas_is_replaced_and_frame_redrawn():
    display, large_style = UiContext(), theme.TextStyle("Regular", 90)
    draw_lists = [
        display.build_draw_list(lambda ui, count=count: ui.draw_text(0, 0, "m" * count, large_style, WHITE))
        for count in range(5, 35)
    ]
    assert draw_lists[0].atlas is not draw_lists[-1].atlas
    assert all(len(ui.build_instances()) == 1 for ui in draw_lists)


@pytest.mark.needs_gl
def test_rect_snaps_to_whole_pixels():
    pixels = render_red_channel(lambda ui: ui.draw_rect(Rect(10.3, 20.4, 30, 1), WHITE))
    assert (pixels[20, 10:40] == 255).all()
    assert (pixels != pixels[0, 0]).sum() == 30


@pytest.mark.needs_gl
def test_group_rotates_clockwise_about_origin():
    def draw_wedge(ctx):
        ctx.draw_arc(0, 0, 50, WHITE, spread_deg=30)

    pixels = render_red_channel(lambda ui: ui.draw_cached(100, 100, draw_wedge, angle_deg=90))
    assert [pixels[y, x] == 255 for x, y in ((140, 100), (100, 60), (60, 100), (100, 140))] == [1, 0, 0, 0]


@pytest.mark.parametrize("text", ["Brig", "A long name " * 4, "W" * 5000])
def test_truncated_and_wrapped_text_fits_width(text):
    ui = UiContext().build_draw_list(lambda _: None)
    lines = [ui.truncate_text(text, theme.BODY, 90, suffix=" 12"), *ui.wrap_text(text, theme.BODY, 90)]
    assert all(ui.measure_text(line, theme.BODY) <= 90 for line in lines)
    assert lines[0].startswith(text[:3])
    assert lines[0].endswith(" 12")
