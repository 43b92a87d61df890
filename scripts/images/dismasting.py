"""Render a contact sheet per class into build/gallery, with a row per spar and a column per stage of its
fall.

Name classes to render only those: `python scripts/images/dismasting.py cutter sloop`.
"""

from pathlib import Path

import click
from attrs import evolve
from PIL import Image

from navalsim_core import Battle, Conditions, SetStaysails, Setup, ShipSetup, Snapshot, load_rules
from navalsim_view.camera.zoom_views import create_orbit_camera
from navalsim_view.compositing.offscreen import OffscreenRenderer
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.quality import Quality
from navalsim_view.testing.posed_ships import FakeSnapshot, apply_spar_falls

ROOT = Path(__file__).parents[2]
WIDTH, HEIGHT = 400, 300
STAGES_S = ((2.9, None), (12, None), (40, 7), (90, 60))
"""For each column, the seconds since the spar broke and since it was cut away."""


def render_sheet(renderer: OffscreenRenderer, snapshot: Snapshot) -> Image.Image:
    """Render a row for each topmast and lower mast, and a last row in which all of them fall in sequence."""
    ship, now_s = snapshot.ships[0], snapshot.time_s
    spars = [(mast, name) for mast in range(len(ship.masts)) for name in ("topmast", "lower")]
    rows = [[(*spar, "port", 0.0)] for spar in spars]
    rows.append(
        [(*spar, "starboard" if order % 3 else "port", 2.0 * order) for order, spar in enumerate(spars[::-1])]
    )
    sheet = Image.new("RGB", (WIDTH * len(STAGES_S), HEIGHT * len(rows)))
    for row, losses in enumerate(rows):
        for column, (broke_s, cut_s) in enumerate(STAGES_S):
            falls = [
                (mast, name, side, now_s - broke_s - earlier_s, cut_s and now_s - cut_s)
                for mast, name, side, earlier_s in losses[::-1]
            ]
            state = InterpolatedState.from_snapshot(
                FakeSnapshot(snapshot, ships=(apply_spar_falls(ship, *falls),))
            )
            mast_m = ship.particulars.mast_height_m
            camera = create_orbit_camera(state, 0, 305 if column == 0 else 250, 2.0 * mast_m, 0.6 * mast_m)
            camera = evolve(camera, target=(*camera.target[:2], 0.3 * mast_m))
            sheet.paste(renderer.render(state, camera, (WIDTH, HEIGHT)), (column * WIDTH, row * HEIGHT))
    return sheet


@click.command()
@click.argument("classes", nargs=-1)
@click.option("--quality", default="medium")
def main(classes: tuple[str, ...], quality: str) -> None:
    rules, directory = load_rules(ROOT / "examples" / "sloop").under("extended"), ROOT / "build" / "gallery"
    directory.mkdir(parents=True, exist_ok=True)
    with OffscreenRenderer.open(Quality.from_name(quality)) as renderer:
        for key in classes or rules.classes:
            ship = ShipSetup(key, "crown", commander="player", heading_deg=246, speed_kn=6, sail="full")
            setup = Setup([ship], ruleset="extended", conditions=Conditions(weather="steady"))
            battle = Battle(setup, rules=rules)
            battle.command(0, SetStaysails(True))
            battle.run(seconds=120)
            render_sheet(renderer, battle.snapshot()).save(directory / f"dismasting-{key}.png")


if __name__ == "__main__":
    main()
