"""Battles, cameras and image measurements for rendering tests."""

import math

import numpy as np

from navalsim_core import Battle, GunOrder, Setup, ShipSetup
from navalsim_view.camera.camera import Camera
from navalsim_view.interpolation.state import InterpolatedState

SIZE = (400, 400)


def create_loaded_duel(range_m=150, sail="none"):
    """Return a battle of a northbound frigate, starboard guns loaded, and another `range_m` to its east."""
    options = {"commander": "player", "y_m": 0, "heading_deg": 0, "speed_kn": 0, "sail": sail, "frozen": True}
    ships = [
        ShipSetup("frigate", "crown", x_m=0, **options),
        ShipSetup("frigate", "cabal", x_m=range_m, **options),
    ]
    battle = Battle(Setup(ships=ships, seed=1))
    battle.command(0, GunOrder("starboard", "load"))
    while (battery := battle.snapshot().ships[0].starboard).loaded < battery.guns:
        battle.run(seconds=10)
    return battle


def fire_broadside(battle):
    """Fire the starboard battery of ship 0, and stand it down once a ball is in flight."""
    battle.command(0, GunOrder("starboard", "fire-at-will"))
    while not len(battle.snapshot().balls):
        battle.step()
    battle.command(0, GunOrder("starboard", "stand-down"))


def create_overhead_camera(x_m, y_m, height_m=400):
    """Return a camera `height_m` above (`x_m`, `y_m`), facing straight down with north at the top."""
    return Camera((x_m, y_m - 1e-3, height_m), (x_m, y_m, 0))


def to_greyscale(image):
    return np.asarray(image.convert("L"), dtype=float)


def render_difference(render, battle, control, camera):
    """Return the brightness of `battle` minus that of `control`, which is advanced to the same time."""
    control.run(seconds=battle.time_s - control.time_s)
    states = (InterpolatedState.from_snapshot(source.snapshot()) for source in (battle, control))
    return np.subtract(*(to_greyscale(render(state, camera)) for state in states))


def crop_around(pixels, camera, point, radius=2):
    """Return the square of `pixels` within `radius` of the projection of the world `point`."""
    x, y, _ = camera.project(point, SIZE).round().astype(int)
    return pixels[y - radius : y + radius + 1, x - radius : x + radius + 1]


SILHOUETTE_SIZE = (480, 480)


def create_telephoto_camera(direction, target=(0, 0, 20), width_m=90):
    """Return a nearly orthographic camera that views `target` from `direction`, spanning `width_m`."""
    return Camera(np.add(target, np.multiply(direction, 600)), target, math.degrees(width_m / 600))


ABEAM, ASTERN, ABOVE = (
    create_telephoto_camera((1, 0, 0)),
    create_telephoto_camera((0, -1, 0)),
    create_telephoto_camera((0, -0.001, 1), (0, 0, 0), 60),
)


def get_opaque_mask(image):
    return image[..., 3] > 0


def get_changed_mask(first, second):
    return np.abs(first - second).max(axis=-1) > 12


def get_red_mask(image):
    return (image[..., 0] > image[..., 1] + 30) & (image[..., 1] < image[..., 2] + 8)


def is_mask_near(mask, camera, point, radius_m):
    x, y, range_m = camera.project(point, SILHOUETTE_SIZE)
    rows, columns = np.nonzero(mask)
    radius_px = radius_m * camera.get_focal_length_px(SILHOUETTE_SIZE) / range_m
    return bool((np.hypot(columns + 0.5 - x, rows + 0.5 - y) < radius_px).any())
