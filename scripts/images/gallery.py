"""Render the gallery into build/gallery, and the images that the manual uses into docs/images.

Name parts to render only those: `python scripts/images/gallery.py lines broadside`.
"""

from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np
from PIL import Image

from navalsim_core import Battle, Brace, Conditions, GunOrder, SetStaysails, Setup, ShipSetup, load_rules
from navalsim_view.camera.camera import Camera
from navalsim_view.camera.chase import create_chase_camera
from navalsim_view.camera.free_look import FreeLookOffset
from navalsim_view.camera.zoom_views import create_orbit_camera
from navalsim_view.compositing.offscreen import OffscreenRenderer
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.quality import Quality

ROOT = Path(__file__).parents[2]
SIZE = (1600, 900)
SUPERSAMPLED_SIZE = (2400, 1350)
MANUAL_IMAGES = ("battle", "broadside", "fleet-action", "struck", "chase-high", "chase-low", "staysails")
HEADING_DEG = 246
"""A reach with the sun across the sails, which shows their shape, and on the port flank."""
MAX_MANUAL_IMAGE_BYTES = 290_000

Offset = tuple[float, float, float]
"""Metres astern of, to port of, and above ship 0."""
NamedView = tuple[str, InterpolatedState, Camera]


def create_ship(
    ship_class: str, side: str = "crown", x_m: float = 0, y_m: float = 0, **overrides: object
) -> ShipSetup:
    """Return a player's ship, so that no change to the captains can alter an image."""
    options = {"heading_deg": HEADING_DEG, "speed_kn": 8, "sail": "full", **overrides}
    return ShipSetup(ship_class, side, commander="player", x_m=x_m, y_m=y_m, **options)


def compute_offset_m(astern_m: float, to_port_m: float) -> tuple[float, float]:
    """Return the (east, north) offset of a point `astern_m` and `to_port_m` from a ship on `HEADING_DEG`."""
    sin, cos = np.sin(np.radians(HEADING_DEG)), np.cos(np.radians(HEADING_DEG))
    return float(-astern_m * sin - to_port_m * cos), float(-astern_m * cos + to_port_m * sin)


def capture_state(battle: Battle) -> InterpolatedState:
    return InterpolatedState.from_snapshot(battle.snapshot())


def create_portrait_camera(state: InterpolatedState, bearing_deg: float) -> Camera:
    mast_m = state.sizes_m[0, 3]
    return create_orbit_camera(state, 0, bearing_deg, 2.4 * mast_m, 0.2 * mast_m, fov_deg=32)


def load_batteries(battle: Battle, batteries: dict[int, str]) -> None:
    for ship_index, battery in batteries.items():
        battle.command(ship_index, GunOrder(battery, "load"))
    while any(
        getattr(battle.snapshot().ships[ship_index], name).load < 1 for ship_index, name in batteries.items()
    ):
        battle.run(seconds=1)


def fire_broadside(battle: Battle, ship_index: int, battery: str, seconds: float) -> None:
    """Order `battery` to fire at will, and run `battle` until `seconds` after its first shot."""
    battle.command(ship_index, GunOrder(battery, "fire-at-will"))
    for _ in range(200):
        if battle.snapshot().ships[ship_index].tally.shots:
            break
        battle.step()
    battle.run(seconds=seconds)


def create_extended_battle(*ships: ShipSetup, wind_from_deg: float = 0) -> Battle:
    conditions = Conditions(weather="steady", wind_kn=16, wind_from_deg=wind_from_deg)
    return Battle(Setup(ships, ruleset="extended", conditions=conditions))


def compose_classes() -> Iterator[NamedView]:
    for ship_class in load_rules().under("extended").classes:
        battle = create_extended_battle(create_ship(ship_class))
        battle.run(seconds=30)
        for view, bearing_deg in {"beam": 270, "bow": 325, "quarter": 150}.items():
            state = capture_state(battle)
            yield f"{ship_class}-{view}", state, create_portrait_camera(state, bearing_deg)


def compose_sails() -> Iterator[NamedView]:
    for name, sail in {"full": "full", "topsails": "topsails", "furled": "none"}.items():
        battle = Battle(Setup(ships=[create_ship("frigate", sail=sail)]))
        battle.run(seconds=30)
        yield f"sails-{name}", capture_state(battle), create_portrait_camera(capture_state(battle), 300)
    battle = Battle(Setup(ships=[create_ship("frigate", heading_deg=5, speed_kn=0)]))
    for group in ("fore", "main"):
        battle.command(0, Brace(group, 0))
    battle.run(seconds=15)
    yield "sails-aback", capture_state(battle), create_portrait_camera(capture_state(battle), 125)


def compose_staysails() -> Iterator[NamedView]:
    battle = create_extended_battle(
        create_ship("brigantine"),
        create_ship("frigate", "crown", *compute_offset_m(62, -36)),
        wind_from_deg=HEADING_DEG + 80,
    )
    for ship_index in range(2):
        battle.command(ship_index, SetStaysails(True))
    battle.run(seconds=30)
    state = capture_state(battle)
    yield ("staysails", state, aim_camera(state, (50, 170, 8), (36, 0, 22), 28))


def compose_broadside() -> Iterator[NamedView]:
    battle = Battle(Setup(ships=[create_ship("frigate"), create_ship("frigate", "cabal", 45, -170)], seed=3))
    load_batteries(battle, {0: "port"})
    fire_broadside(battle, 0, "port", seconds=0.2)
    state = capture_state(battle)
    yield "broadside", state, create_orbit_camera(state, 0, 332, 105, 9, fov_deg=36)


def simulate_engagement(line: list[str], range_m: float, pauses_s: dict[int, float]) -> InterpolatedState:
    """Return the state of two equal lines abeam.

    Each ship in `pauses_s` fires in turn, then waits its delay.
    """
    ships = [create_ship(name, "crown", *compute_offset_m(130 * slot, 0)) for slot, name in enumerate(line)]
    ships += [
        create_ship(name, "cabal", *compute_offset_m(38 + 130 * slot, range_m))
        for slot, name in enumerate(line)
    ]
    battle = Battle(Setup(ships=ships, seed=5))
    batteries = {ship_index: "port" if ship_index < len(line) else "starboard" for ship_index in pauses_s}
    load_batteries(battle, batteries)
    for ship_index, pause_s in pauses_s.items():
        fire_broadside(battle, ship_index, batteries[ship_index], pause_s)
    return capture_state(battle)


def aim_camera(state: InterpolatedState, position: Offset, target: Offset, fov_deg: float) -> Camera:
    def to_world(astern_m: float, to_port_m: float, height_m: float) -> tuple[float, ...]:
        east_m, north_m = compute_offset_m(astern_m, to_port_m)
        return state.x_m[0] + east_m, state.y_m[0] + north_m, height_m

    return Camera(to_world(*position), to_world(*target), fov_deg)


def compose_lines() -> Iterator[NamedView]:
    line = ["seventy-four", "first-rate", "seventy-four", "frigate"]
    state = simulate_engagement(line, 104, {3: 2, 7: 3, 6: 2, 2: 1, 5: 1.5, 1: 0.5, 4: 0.9, 0: 0.15})
    yield ("battle", state, aim_camera(state, (-124, 62, 13), (36, 38, 26), 39))
    yield (
        "chase-high",
        state,
        create_chase_camera(state, 3, FreeLookOffset(yaw_deg=-24, pitch_deg=-2, zoom=0.8)),
    )


def compose_struck() -> Iterator[NamedView]:
    options = {"sail": "topsails", "speed_kn": 0, "frozen": True}
    target = create_ship("frigate", "cabal", **options)
    battle = Battle(Setup([target, create_ship("seventy-four", x_m=40, y_m=-480, **options)]))
    battle.command(1, GunOrder("starboard", "fire-at-will"))
    battle.run(seconds=3600, until_decided=True)
    battle.run(seconds=9)
    state = capture_state(battle)
    yield "struck", state, create_orbit_camera(state, 0, 305, 100, 9, fov_deg=36)


def compose_fleets() -> Iterator[NamedView]:
    line = ["seventy-four", "seventy-four", "first-rate", *["seventy-four"] * 4, "first-rate"]
    pauses_s = dict.fromkeys((7, 12, 4, 15, 8, 6, 14, 3, 11, 5, 13, 0, 10, 2), 0.7) | {9: 1.2, 1: 0.15}
    state = simulate_engagement(line, 230, pauses_s)
    yield ("fleet-action", state, aim_camera(state, (-260, 430, 85), (205, 92, 15), 35))


PARTS = {
    "classes": compose_classes,
    "sails": compose_sails,
    "staysails": compose_staysails,
    "broadside": compose_broadside,
    "lines": compose_lines,
    "struck": compose_struck,
    "fleets": compose_fleets,
}


def save_image(name: str, image: Image.Image) -> None:
    image.save(ROOT / "build" / "gallery" / f"{name}.png")
    if name in MANUAL_IMAGES:
        path = ROOT / "docs" / "images" / f"{name}.jpg"
        for quality in range(92, 50, -2):
            image.save(path, quality=quality, optimize=True, progressive=True)
            if path.stat().st_size <= MAX_MANUAL_IMAGE_BYTES:
                break
    click.echo(name)


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(parts: tuple[str, ...]) -> None:
    (ROOT / "build" / "gallery").mkdir(parents=True, exist_ok=True)
    views = {name: view for part in parts or PARTS for name, *view in PARTS[part]()}
    with OffscreenRenderer.open(Quality.from_name("high")) as renderer:
        for name, view in views.items():
            save_image(name, renderer.render(*view, SUPERSAMPLED_SIZE).resize(SIZE, Image.Resampling.LANCZOS))
    if view := views.get("chase-high"):
        with OffscreenRenderer.open(Quality.from_name("low")) as renderer:
            save_image("chase-low", renderer.render(*view, (1280, 720)))


if __name__ == "__main__":
    main()
