"""Render the six classes in line, to one scale, into docs/images/classes.jpg."""

from pathlib import Path

from PIL import Image

from navalsim_core import Battle, Conditions, Setup, ShipSetup, load_rules
from navalsim_view.camera.camera import Camera
from navalsim_view.compositing.offscreen import OffscreenRenderer
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.quality import Quality


def main() -> None:
    ships, x_m = [], 0.0
    for particulars in sorted(
        load_rules().under("extended").classes.values(), key=lambda ship_class: ship_class.length_m
    ):
        x_m += 0.85 * particulars.length_m
        options = {"x_m": x_m, "y_m": 0, "heading_deg": 95, "sail": "full", "frozen": True}
        ships.append(ShipSetup(particulars.key, "crown", commander="player", **options))
        x_m += 0.85 * particulars.length_m
    battle = Battle(Setup(ships=ships, ruleset="extended", conditions=Conditions(weather="steady")))
    battle.run(seconds=30)
    camera = Camera((x_m / 2 + 8, -395, 16), (x_m / 2 + 8, 0, 30), fov_deg=16)
    with OffscreenRenderer.open(Quality.from_name("high")) as renderer:
        image = renderer.render(InterpolatedState.from_snapshot(battle.snapshot()), camera, (3200, 800))
    path = Path(__file__).parents[2] / "docs" / "images" / "classes.jpg"
    image.resize((2000, 500), Image.Resampling.LANCZOS).save(path, quality=88, optimize=True)


if __name__ == "__main__":
    main()
