import itertools
import math

import pytest

from navalsim_core import Setup
from navalsim_view.testing.game_driver import GameDriver, create_frozen_ship
from navalsim_view.ui.draw.draw_list import MIN_UI_SIZE
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.hud.labels.labels import LabelAnchor
from navalsim_view.ui.hud.labels.popups import PopupLayout
from navalsim_view.ui.hud.labels.screen_bounds import compute_ship_rects


@pytest.mark.parametrize("size", [MIN_UI_SIZE, (1280, 720)])
@pytest.mark.parametrize("keys", [(), ("Esc",), ("Space", "W")])
def test_hint_menu_and_notice_cover_neither_target_nor_its_label(size, keys):
    for bearing, range_m in itertools.product(map(math.radians, (0, 20, 70, 160)), (200, 900)):
        enemy = create_frozen_ship(
            "frigate", "cabal", range_m * math.cos(bearing), range_m * math.sin(bearing)
        )
        driver = GameDriver(Setup([create_frozen_ship("frigate", "crown", 0, 0, "player"), enemy]), size=size)
        screen = driver.screen
        driver.advance_time(3.6, 0.2)
        driver.tap_keys(*keys)
        ship_rects = compute_ship_rects(driver.game.build_draw_list(), *screen.get_frame_input()[:2])
        popups = screen.hud_state.popups.rects.values()
        assert len(popups) == 1 + ("Space" in keys)
        if 1 in ship_rects:
            label = screen.hud_state.labels.visible[1, LabelAnchor.SHIP].rect
            assert not any(popup.overlaps(rect) for popup in popups for rect in (ship_rects[1], label))


def test_popup_moves_seldom_while_target_crosses_screen():
    layout, positions = PopupLayout(), []
    for x in range(0, 1280, 5):
        target = Rect(x, 110, 40, 50)
        layout.arrange({"card": (548, 76)}, Rect(0, 0, 1280, 720), [Rect(0, 0, 1280, 56)], target, None)
        assert not layout.rects["card"].overlaps(target)
        positions.append(layout.rects["card"])
    assert 1 <= sum(before != after for before, after in itertools.pairwise(positions)) <= 2
