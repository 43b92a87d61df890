import itertools
import math

import pytest

from navalsim_core import Setup
from navalsim_view.testing import visibility
from navalsim_view.testing.game_driver import GameDriver, create_frozen_ship
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import BOX
from navalsim_view.ui.hud.labels.labels import LabelAnchor
from navalsim_view.ui.hud.labels.screen_bounds import compute_ship_rects
from navalsim_view.ui.widgets import strings

FRAME_S = 1 / 30


@pytest.mark.parametrize("size", [(1024, 600), (1280, 720), (2560, 1440)])
def test_melee_labels_avoid_overlap_and_move_smoothly(size, sample):
    driver = visibility.start_fleet_action(0, size)
    driver.battle.run(seconds=480)  # both admirals have released their lines by then
    driver.advance_time(4)
    previous, previous_rects, coverage, target_count, frame_count = (
        {},
        {},
        0,
        0,
        round(sample(12, 180) / FRAME_S),
    )
    for _ in range(frame_count):
        driver.advance_time(FRAME_S, FRAME_S)
        (state, camera, overlays), ui = driver.screen.get_frame_input(), driver.game.build_draw_list()
        visible, ship_rects = driver.screen.hud_state.labels.visible, compute_ship_rects(ui, state, camera)
        rects = [label.rect for label in visible.values()]
        assert not any(first.overlaps(second) for first, second in itertools.combinations(rects, 2))
        protected = [
            ship_rects[index] for index in (overlays.ship_index, overlays.target_index) if index in ship_rects
        ]
        assert not any(rect.overlaps(ship_rect) for rect in rects for ship_rect in protected)

        for key in visible.keys() & previous.keys():
            if min(visible[key].opacity, previous[key].opacity) > 0:
                distance, index = math.dist(visible[key].rect[:2], previous[key].rect[:2]), key[0]
                pairs = (
                    zip(ship_rects[index], previous_rects[index], strict=True)
                    if key[1] is LabelAnchor.SHIP
                    else ()
                )
                assert distance <= sum(abs(new - old) for new, old in pairs) + 8 * (not pairs) + 0.01
        coverage += sum((index, LabelAnchor.SHIP) in visible for index in ship_rects) / len(ship_rects)
        target_count += any(index == overlays.target_index for index, _ in visible)
        previous, previous_rects = visible, ship_rects
    print(size, coverage / frame_count, target_count / frame_count)
    assert coverage > 0.7 * frame_count
    assert target_count > 0.95 * frame_count


def test_ship_names_are_unique_and_own_ship_is_marked():
    driver = GameDriver("crown=frigate,frigate:player&cabal=frigate,frigate")
    assert len({strings.format_name(ship) for ship in driver.battle.snapshot().ships}) == 4
    assert {"Frigate 2", "Frigate 4", "You"} <= set(driver.texts)


def test_label_shows_morale_level_and_keeps_ensign_when_struck():
    driver = GameDriver(
        Setup(
            [
                create_frozen_ship("frigate", "crown", 0, 0, "player"),
                create_frozen_ship("frigate", "cabal", 0, -140),
            ]
        )
    )
    driver.tap_keys("L", "L", "4")
    levels = []
    while not driver.battle.decided:
        # the enemy's label is drawn last
        levels.append([text for text in driver.texts if text in strings.MORALE][-1])
        driver.advance_time(0.2)
    assert list(dict.fromkeys(levels)) == sorted(set(levels), key=strings.MORALE.index, reverse=True)
    assert len(set(levels)) > 1
    driver.tap_keys("1")
    for _ in range(120):
        driver.advance_time()
        texts = driver.texts
    assert "Frigate 2, struck" in texts
    label = driver.screen.hud_state.labels.visible[1, LabelAnchor.SHIP].rect
    assert any(
        label.contains(position.real, position.imag)
        for position in driver.find_quads(BOX, theme.ENSIGNS["cabal"][0]).position
    )


@pytest.mark.parametrize(("x_m", "y_m", "expected"), [(-200, 0, True), (200, 0, False), (0, 200, False)])
def test_duel_marks_own_ship_only_if_enemy_is_nearer_camera(x_m, y_m, expected):
    driver = GameDriver(
        Setup(
            [
                create_frozen_ship("frigate", "crown", 0, 0, "player"),
                create_frozen_ship("frigate", "cabal", x_m, y_m),
            ]
        )
    )
    driver.advance_time(1)
    assert ("You" in driver.texts) == expected
