import math
from collections import Counter

import numpy as np
import pytest

from navalsim_core import Setup, ShipSetup, load_rules
from navalsim_view.input.events import PointerDown, PointerUp, Wheel
from navalsim_view.testing import visibility
from navalsim_view.testing.game_driver import GameDriver, create_frozen_ship
from navalsim_view.ui.battle import pause_panel
from navalsim_view.ui.hud import hud
from navalsim_view.ui.hud.labels.screen_bounds import compute_ship_rects

FRAME_S = 1 / 60


def start_three_ship_battle():
    """Start an eastbound frigate, with an enemy brig far to starboard and a friend ahead."""
    other_ships = (
        create_frozen_ship("brig", "cabal", 0, -900),
        create_frozen_ship("frigate", "crown", 700, -150),
    )
    return GameDriver(Setup([create_frozen_ship("frigate", "crown", 0, 0, "player"), *other_ships]))


def get_ship_rects(driver):
    return compute_ship_rects(driver.game.build_draw_list(), *driver.screen.get_frame_input()[:2])


def test_target_is_visible_when_firing_and_camera_turns_smoothly(sample):
    duels, fleet_actions = sample([2], range(20)), sample([], range(5))
    drivers = [*map(visibility.start_duel, duels), *map(visibility.start_fleet_action, fleet_actions)]
    counts, speeds_deg_s, accelerations_deg_s2 = zip(
        *map(visibility.measure_visibility, drivers), strict=True
    )
    total = sum(counts, Counter())
    print(total, max(speeds_deg_s), max(accelerations_deg_s2), sum(counts[20:], Counter()))
    assert total["seen"] >= 0.9 * total.total() > 0
    assert max(speeds_deg_s) < 120
    assert max(accelerations_deg_s2) < 600


@pytest.mark.parametrize("key", ["B", "G", "Tab"])
def test_view_transition_is_smooth_under_rapid_key_presses(key):
    driver = start_three_ship_battle() if key != "Tab" else GameDriver("crown=frigate,brig&cabal=brig")
    cameras = []
    for send_key, seconds in (
        (driver.press_key, 0.3),
        (driver.release_key, 0.2),
        (driver.press_key, 1),
        (driver.release_key, 1),
    ):
        send_key(key)
        for _ in range(round(seconds / FRAME_S)):
            driver.advance_time(FRAME_S, FRAME_S)
            cameras.append(driver.screen.get_frame_input().camera)
    steps_m = np.linalg.norm(np.diff([camera.position for camera in cameras], axis=0), axis=1)
    assert steps_m.sum() > 100
    assert steps_m.max() < 0.05 * steps_m.sum()
    assert np.abs(np.diff(np.unwrap([camera.facing_deg for camera in cameras], period=360))).max() < 7
    assert np.abs(np.diff([camera.fov_deg for camera in cameras])).max() < 2.5


@pytest.mark.parametrize("y_m", [-200, 200])
def test_broadside_view_faces_target_while_key_is_held(y_m):
    driver = GameDriver(
        Setup(
            [
                create_frozen_ship("frigate", "crown", 0, 0, "player"),
                create_frozen_ship("brig", "cabal", 0, y_m),
            ]
        )
    )
    initial = driver.screen.get_frame_input().camera
    driver.press_key("B")
    driver.advance_time(1)
    camera = driver.screen.get_frame_input().camera
    assert math.dist(camera.position, (0, 0, 0)) < 60
    assert 300 < camera.project((0, y_m, 0), (1280, 720))[0] < 980
    driver.release_key("B")
    driver.advance_time(1)
    assert driver.screen.get_frame_input().camera.position == pytest.approx(initial.position)


@pytest.mark.parametrize("hovered_index", [None, 2])
def test_telescope_frames_hovered_ship_or_target(hovered_index):
    driver = start_three_ship_battle()
    if hovered_index:
        driver.move_pointer(*get_ship_rects(driver)[hovered_index].centre)
    driver.press_key("G")
    driver.advance_time(1)
    rect = get_ship_rects(driver)[hovered_index or 1]
    assert rect.height > 380
    assert rect.contains(640, 360)
    driver.advance_time(1)
    assert ("Frigate 3" if hovered_index else "Brig 2") in driver.texts


@pytest.mark.parametrize("ship_class", load_rules().classes)
@pytest.mark.parametrize("size", [(1024, 600), (1280, 720), (1024, 768)])
@pytest.mark.parametrize("enemy", [(900, 0), (0, 300), (-100, -100)])
def test_hud_does_not_cover_own_hull_at_max_zoom(ship_class, size, enemy):
    driver = GameDriver(
        Setup(
            [
                create_frozen_ship(ship_class, "crown", 0, 0, "player"),
                create_frozen_ship("brig", "cabal", *enemy),
            ]
        ),
        size=size,
    )
    driver.game.handle_event(Wheel(50))
    driver.advance_time(6)
    frame, ui = driver.screen.get_frame_input(), driver.game.build_draw_list()
    length, beam, height, _ = frame.state.sizes_m[0]
    hull = [(x * length, y * beam, z) for x in (-0.5, 0, 0.5) for y in (-0.5, 0.5) for z in (0, height)]
    hud_rects = hud.draw_hud(ui, frame, driver.screen.build_view_model())
    for x, y, _ in frame.camera.project(hull, size) / ui.atlas.scale:
        assert ui.bounds.contains(x, y)
        assert not any(rect.contains(x, y) for rect in hud_rects)


def test_pause_keeps_hud_and_dragged_view():
    driver = start_three_ship_battle()
    before = driver.screen.get_frame_input()
    driver.tap_keys("Esc")
    driver.advance_time(1)
    assert {"Resume", "Brig 2", "Port guns", "Hull hits", "Casualties"} <= set(driver.texts)
    panel = driver.screen.parent.hud_state.popups.rects[pause_panel.POPUP]
    assert not any(panel.contains(*rect.centre) for rect in get_ship_rects(driver).values())

    driver.move_pointer(640, 300)
    driver.game.handle_event(PointerDown())
    driver.move_pointer(840, 300)
    driver.game.handle_event(PointerUp())
    driver.advance_time(3)
    after = driver.screen.get_frame_input()
    assert after.state is before.state
    assert math.remainder(after.camera.facing_deg - before.camera.facing_deg, 360) == pytest.approx(50)
    driver.press_key("G")
    driver.advance_time(1)
    assert driver.screen.get_frame_input().camera.fov_deg < 10


@pytest.mark.parametrize(
    ("key", "setting"), [("R", "rings"), ("M", "minimap"), ("X", "collision_warning"), ("O", "muted")]
)
def test_toggle_keys_work_in_battle_and_while_paused(key, setting):
    driver = start_three_ship_battle()
    initial = getattr(driver.game.settings, setting)
    driver.tap_keys(key)
    assert getattr(driver.game.settings, setting) is not initial
    driver.tap_keys("Esc", key)
    assert getattr(driver.game.settings, setting) is initial


def test_range_rings_match_effective_range_until_disabled():
    driver = start_three_ship_battle()
    gun_range = driver.battle.snapshot().reach(0)
    assert driver.screen.get_frame_input().overlays.rings == (
        ((gun_range.close_m, gun_range.worthwhile_m),) * 2,
        gun_range.arc_deg,
        (0, 0),
    )
    driver.tap_keys("L", "4")
    driver.advance_time(15)
    assert driver.screen.get_frame_input().overlays.rings.readiness == (0, 1)
    driver.tap_keys("R")
    assert driver.screen.get_frame_input().overlays.rings is None


def test_pause_menu_clamps_volume_and_unmutes():
    driver = start_three_ship_battle()
    driver.tap_keys("O", "Esc")
    for step, clicks, volume in ((10, 5, 100), (-10, 3, 70), (-10, 9, 0)):
        for _ in range(clicks):
            driver.click_button("volume", step)
        assert (driver.game.settings.volume, driver.game.settings.muted) == (volume, False)


@pytest.mark.parametrize("shake", [True, False])
def test_hit_shakes_camera_unless_disabled(shake):
    enemy = ShipSetup("frigate", "cabal", x_m=0, y_m=80, heading_deg=90, frozen=True)
    driver = GameDriver(Setup([create_frozen_ship("frigate", "crown", 0, 0, "player"), enemy]))
    driver.tap_keys("Esc")
    for _ in range(1 + shake):
        driver.click_button("shake")
    driver.tap_keys("Esc")
    driver.wait_until(lambda: driver.ship.casualties)
    camera_targets = set()
    for _ in range(20):
        driver.advance_time(FRAME_S, FRAME_S)
        camera_targets.add(tuple(np.round(driver.screen.get_frame_input().camera.target, 1)))
    assert (len(camera_targets) > 1) is shake
