"""Render forces 2, 5 and 8, at dawn, noon and dusk, into docs/images/weather.jpg."""

import math
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from navalsim_core import Battle, Conditions, Setup, ShipSetup
from navalsim_view.camera.camera import Camera
from navalsim_view.compositing.offscreen import OffscreenRenderer
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.quality import Quality

FORCES = {2: (4, "full"), 5: (19, "full"), 8: (38, "topsails")}
"""For each Beaufort force, the wind speed in knots and the sail level."""
HOURS = {6.25: (66, 40), 12: (335, 44), 18.33: (256, 49)}
"""For each hour of the day, the camera's bearing in degrees and the seconds to simulate."""
WIDTH, HEIGHT = 720, 405


def render_still(renderer: OffscreenRenderer, force: int, hour: float) -> Image.Image:
    """Render a frigate and a brig on a reach, seen from leeward."""
    (wind_kn, sail), (facing_deg, seconds) = FORCES[force], HOURS[hour]
    sin, cos = math.sin(math.radians(facing_deg)), math.cos(math.radians(facing_deg))

    def to_world_position(
        right_m: float, ahead_m: float, east_m: float = 0, north_m: float = 0
    ) -> tuple[float, float]:
        return east_m + right_m * cos + ahead_m * sin, north_m - right_m * sin + ahead_m * cos

    options = {"commander": "player", "heading_deg": (facing_deg + 132) % 360, "sail": sail}
    ships = [
        ShipSetup(ship_class, side, x_m=x_m, y_m=y_m, **options)
        for ship_class, side, (x_m, y_m) in (
            ("frigate", "crown", (0, 0)),
            ("brig", "cabal", to_world_position(-128, 180)),
        )
    ]
    conditions = Conditions(
        wind_kn=wind_kn, wind_from_deg=(facing_deg + 30) % 360, hour=hour, weather="shifting"
    )
    battle = Battle(Setup(ships, ruleset="extended", conditions=conditions))
    battle.run(seconds=seconds)
    state = InterpolatedState.from_snapshot(battle.snapshot())
    camera = Camera(
        (*to_world_position(10, -105, *state.positions_m[0]), 12),
        (*to_world_position(10, 0, *state.positions_m[0]), 16),
        44,
    )
    return renderer.render(state, camera, (2 * WIDTH, 2 * HEIGHT))


def main() -> None:
    sheet = Image.new("RGB", (WIDTH * len(HOURS), HEIGHT * len(FORCES)))
    with OffscreenRenderer.open(Quality.from_name("high")) as renderer:
        for column, hour in enumerate(HOURS):
            for row, force in enumerate(FORCES):
                image = render_still(renderer, force, hour).resize((WIDTH, HEIGHT), Image.Resampling.LANCZOS)
                label = f"Force {force}, {int(hour):02}:{60 * (hour % 1):02.0f}"
                ImageDraw.Draw(image).text((12, HEIGHT - 28), label, "white", ImageFont.load_default(17))
                sheet.paste(image, (column * WIDTH, row * HEIGHT))
    sheet.save(Path(__file__).parents[2] / "docs" / "images" / "weather.jpg", quality=86, optimize=True)


if __name__ == "__main__":
    main()
