"""Runs whole battles through the game's camera and HUD, and measures the visibility of targets."""

import itertools
import math
from collections import Counter

import numpy as np

from navalsim_core import EVENT_KINDS
from navalsim_view.testing.game_driver import GameDriver
from navalsim_view.ui.hud import hud
from navalsim_view.ui.hud.labels.screen_bounds import compute_ship_rects

CLASSES = ("frigate", "brig", "seventy-four", "cutter", "first-rate")
FLEET_CLASSES = "first-rate,seventy-four,seventy-four,frigate,seventy-four,frigate,brig,cutter"
FRAME_S = 0.1
_SAMPLE_POINTS = [(-0.4, 0.05), (0, 0.05), (0.4, 0.05), (0.25, 0.45), (0, 0.45), (-0.2, 0.45), (0, 0.8)]
"""Points on a ship to test for visibility, as (hull lengths forward, mast heights up)."""


def start_duel(index, size=(1280, 720)):
    ship_class = CLASSES[index % len(CLASSES)]
    return GameDriver(f"crown={ship_class}&cabal={ship_class}&seed={100 + index}", size=size)


def start_fleet_action(index, size=(1280, 720)):
    driver = GameDriver(f"crown={FLEET_CLASSES}&cabal={FLEET_CLASSES}&seed={200 + index}", size=size)
    driver.screen.press_button(("follow", (3 + 2 * index) % 7))
    return driver


def generate_frames(driver, timeout_s=1500):
    """Yield frames at 1× while an enemy is within 800 m, until the followed ship or a whole side strikes."""
    while driver.battle.time_s < timeout_s and not (driver.ship.struck or driver.battle.decided):
        snapshot = driver.screen.session.state.snapshot
        enemies = [ship.side != driver.ship.side and not ship.struck for ship in snapshot.ships]
        if snapshot.ranges_m(driver.ship.index)[enemies].min() < 800:
            driver.advance_time(FRAME_S, FRAME_S)
            yield driver.screen.get_frame_input()
        else:
            driver.battle.run(seconds=1)
            driver.advance_time(FRAME_S, FRAME_S)


def classify_visibility(driver, frame, ship_index):
    """Return `seen` if most sample points of `ship_index` are visible, else the commonest obstruction.

    A nearer ship is taken to occlude its whole bounding rectangle.
    """
    state, camera, overlays = frame
    ui = driver.game.build_draw_list()
    length_m, _, _, mast_m = state.sizes_m[ship_index]
    points = [
        (state.matrices[ship_index] @ (0, along * length_m, up * mast_m, 1))[:3]
        for along, up in _SAMPLE_POINTS
    ]
    hud_rects = hud.draw_hud(
        driver.game.display.build_draw_list(lambda _: None), frame, driver.screen.build_view_model()
    )
    hud_rects += [label.rect for label in driver.screen.hud_state.labels.visible.values()]
    ship_rects, depths_m = (
        compute_ship_rects(ui, state, camera),
        np.hypot(state.x_m - camera.position[0], state.y_m - camera.position[1]),
    )
    faded_index = overlays.ship_index if ship_index == overlays.target_index else None
    occluders = [
        rect
        for index, rect in ship_rects.items()
        if depths_m[index] < depths_m[ship_index] and index != faded_index
    ]

    def classify_point(x, y, depth_m):
        if depth_m < 0 or not ui.bounds.contains(x, y):
            return "off screen"
        if any(rect.contains(x, y) for rect in hud_rects):
            return "behind the HUD"
        return "behind a ship" if any(rect.contains(x, y) for rect in occluders) else "seen"

    counts = Counter(
        classify_point(*point) for point in (camera.project(points, ui.size) / ui.atlas.scale).tolist()
    )
    return "seen" if counts.pop("seen", 0) >= 5 else counts.most_common(1)[0][0]


def measure_visibility(driver, max_range_m=500):
    """Return shot counts by target visibility, and the camera's peak angular speed and acceleration."""
    counts, last_event_id, facings = Counter(), -1, []
    for frame in generate_frames(driver):
        facings.append(
            (frame.state.time_s, driver.screen.camera_controller.get_camera(frame.state).facing_deg)
        )
        events = frame.state.snapshot.event_columns
        shots = (events.kind == EVENT_KINDS.index("shot")) & (events.ship == driver.ship.index)
        targets = Counter(
            events.other[shots & (events.id > last_event_id) & (events.range_m < max_range_m)].tolist()
        )
        last_event_id = events.id[-1] if len(events) else last_event_id
        for target, count in targets.items():
            counts[classify_visibility(driver, frame, target)] += count
    rates_deg_s = [
        math.remainder(after - before, 360) / FRAME_S if later_s - time_s < 2 * FRAME_S else math.nan
        for (time_s, before), (later_s, after) in itertools.pairwise(facings)
    ]
    return counts, np.nanmax(np.abs(rates_deg_s)), np.nanmax(np.abs(np.diff(rates_deg_s))) / FRAME_S
