from itertools import combinations

import numpy as np
import pytest

from navalsim_core import load_rules
from navalsim_view.testing.shipyard import (
    create_brig_variant,
    create_deck,
    get_source_text,
    mark_as_guess,
    open_shipyard,
)
from navalsim_view.ui.draw.draw_list import MASK, MIN_UI_SIZE
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.shipyard import page, table

CLASSES = list(load_rules().classes)
SIZES = [MIN_UI_SIZE, (1024, 600), (1024, 768), (1280, 720), (1920, 1080), (3440, 1440)]
CALIBRES = [(pounds, "long") for pounds in (4, 6, 9, 12, 18, 24, 32)] + [
    (pounds, "carronade") for pounds in (12, 24, 32, 68)
]
EXTREME_STATS = {
    "length_ft": 400,
    "beam_ft": 100,
    "burthen_tons": 20_000,
    "sail_area_sq_yd": 30_000,
    "complement": 5000,
}
EXTREME_CLASS_DATA = {
    "ships": {
        "ark": create_brig_variant(
            name="the " + "Wíde & Wondrous " * 3 + "Ark",
            note="A long note. " * 400,
            stats=create_brig_variant()["stats"]
            | {name: mark_as_guess(base) for name, base in EXTREME_STATS.items()},
            decks={name: create_deck(*CALIBRES) for name in ("lower", "middle", "upper", "quarterdeck")},
        )
    }
}


def get_word_bounds(ui):
    """Return (left, top, right, bottom) of every word in `ui`, in points, excluding atlas padding."""
    quads = ui.build_instances()
    quads = quads[quads[:, 5] == MASK]
    centres, half_sizes = quads[:, 0:2] + quads[:, 14:16], quads[:, 2:4] - 1.5 - 0.75 * ui.atlas.scale
    return np.hstack([centres - half_sizes, centres + half_sizes]) / ui.atlas.scale


def assert_valid_layout(driver):
    ui = driver.game.build_draw_list()
    left, top, right, bottom = get_word_bounds(ui).T
    overlaps = (
        (left[:, None] < right) & (left < right[:, None]) & (top[:, None] < bottom) & (top < bottom[:, None])
    )
    assert not np.triu(overlaps, 1).any()
    border = ui.bounds.inset(4)
    assert left.min() > border.x
    assert top.min() > border.y
    assert right.max() < border.right
    assert bottom.max() < border.bottom
    for rect in (*ui.buttons.values(), page.PageLayout.from_bounds(ui.bounds).viewport):
        assert border.contains(rect.x, rect.y)
        assert border.contains(rect.right, rect.bottom)
        assert not any(rect.overlaps(other) for other in ui.buttons.values() if other is not rect)


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_layout_has_no_overlap_or_overflow(size):
    driver = open_shipyard("first-rate", size=size)
    for button in [("class", 0, 1)] * len(CLASSES) + [page.COMPARE] + [("class", 1, 1)] * len(CLASSES):
        driver.click_button(*button)
        assert_valid_layout(driver)


@pytest.mark.parametrize("compared_class", [None, "first-rate"])
def test_long_table_paginates_and_keeps_every_row(compared_class):
    driver, buttons = open_shipyard("ark", compared_class, data=EXTREME_CLASS_DATA, size=MIN_UI_SIZE), set()
    for _ in range(3):
        assert_valid_layout(driver)
        buttons |= set(driver.game.build_draw_list().buttons)
        driver.click_button(*table.NEXT_PAGE)
    assert {row.button for row in table.build_rows(driver.screen.summaries) if row.stats} <= buttons
    assert sum(button[0] == "figure" and " lb " in button[1] for button in buttons) >= 4 * len(CALIBRES)


@pytest.mark.parametrize("pair", list(combinations(CLASSES, 2)), ids="+".join)
def test_source_text_is_not_truncated_at_min_size(pair):
    driver = open_shipyard(*pair, size=MIN_UI_SIZE)
    assert not any(text.endswith("…") for text in driver.texts)
    for row in table.build_rows(driver.screen.summaries):
        for stat in filter(None, row.stats):
            assert stat.provenance.description in get_source_text(driver, *row.button)
    for summary in driver.screen.summaries:
        assert summary.performance.polar_provenance.description in get_source_text(driver, *page.POLAR)
        assert summary.performance.fire_provenance.description in get_source_text(driver, *page.FIRE)


@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080)], ids=str)
@pytest.mark.parametrize("classes", [["cutter"], ["first-rate"], ["cutter", "first-rate"]], ids="+".join)
def test_ships_stay_inside_viewport_at_any_rotation(classes, size):
    driver = open_shipyard(*classes, size=size)
    ui = driver.game.build_draw_list()
    viewport = Rect(*np.multiply(page.PageLayout.from_bounds(ui.bounds).viewport, ui.atlas.scale))
    for _ in range(12):
        driver.screen.turntable.rotate(30)
        state, camera, _ = driver.screen.get_frame_input()
        for model, (length_m, _, _, mast_m) in zip(state.matrices, state.sizes_m, strict=True):
            ends = np.array([(0, 0.9 * length_m, 0, 1), (0, -0.6 * length_m, 0, 1), (0, 0, mast_m, 1)])
            assert all(viewport.contains(x, y) for x, y, _ in camera.project((ends @ model.T)[:, :3], size))


def test_compared_ships_start_side_by_side_at_equal_depth():
    state, camera, _ = open_shipyard("cutter", "first-rate").screen.get_frame_input()
    first, second = camera.project(state.matrices[:, :3, 3], (1280, 720))
    assert first[0] < second[0]
    assert first[2] == pytest.approx(second[2], rel=0.02)
