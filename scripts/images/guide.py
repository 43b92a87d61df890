"""Render the images of the player's manual, with the game's own HUD and builder."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from unittest.mock import Mock

from PIL import Image

from navalsim_core import AutoTrim, Battle, Brace, Helm, SetCommander, Setup, Ship, load_rules, units
from navalsim_view.app.game import Game
from navalsim_view.camera.chase import create_chase_camera
from navalsim_view.camera.free_look import FreeLookOffset
from navalsim_view.compositing.offscreen import OffscreenRenderer
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.quality import Quality
from navalsim_view.testing import lessons
from navalsim_view.testing.game_driver import GameDriver
from navalsim_view.testing.multiplayer import MultiplayerHarness, copy_invitation
from navalsim_view.ui.builder.builder_panel import create_backdrop_camera
from navalsim_view.ui.hud.labels.screen_bounds import compute_ship_rects
from navalsim_view.ui.shipyard.screen import ShipyardScreen

IMAGE_DIRECTORY = Path(__file__).parents[2] / "docs" / "images"
SIZE = (1280, 720)
INSTRUMENTS_BOX = (0, 512, 348, 720)
DUEL_LINK = "navalsim://battle?crown=frigate:player&cabal=frigate&seed=7"


def run_until(battle: Battle, condition: Callable[[Ship], bool]) -> None:
    while not condition(battle.snapshot().ships[0]):
        if battle.time_s > 3600:
            raise SystemExit("The condition was not met in 3600 s; try another seed.")
        battle.run(seconds=0.25)


def render_with_hud(renderer: OffscreenRenderer, battle: Battle) -> Image.Image:
    state = InterpolatedState.from_snapshot(battle.snapshot())
    return renderer.render(state, create_chase_camera(state, 0, FreeLookOffset()), SIZE, "hud")


def render_screen(renderer: OffscreenRenderer, game: Game) -> Image.Image:
    return renderer.render_frame(game.screen.get_frame_input(), game.build_draw_list())


def play_lesson_until(name: str, condition: Callable[[GameDriver, int], bool]) -> GameDriver:
    """Play the lesson `name` until `condition` holds for its driver and step index."""
    driver = lessons.start_lesson(name)
    steps = lessons.play_lesson(driver, lessons.LessonDriver(name))
    next(index for index, _ in steps if condition(driver, index))
    return driver


def render_builder(renderer: OffscreenRenderer) -> Image.Image:
    setup = Setup.from_link(DUEL_LINK)
    state = InterpolatedState.from_snapshot(Battle(setup).snapshot())
    return renderer.render(
        state, create_backdrop_camera(state, 0), SIZE, "builder", setup=setup, rules=load_rules()
    )


def render_shipyard(renderer: OffscreenRenderer) -> Image.Image:
    """Render a comparison of two classes, with a cited value selected."""
    game = Game(Mock(), load_rules())
    game.warm_up_task.future.result()
    game.show_screen(ShipyardScreen(game, game.screen, "frigate"))
    for button in (("compare",), ("figure", "Burthen")):
        game.screen.press_button(button)
    return render_screen(renderer, game)


def render_fight(renderer: OffscreenRenderer) -> Image.Image:
    """Render a close broadside. A captain commands the player's ship until then."""

    def is_close_broadside(ship: Ship) -> bool:
        snapshot = battle.snapshot()
        fired_count = ((snapshot.guns.ship == 0) & (snapshot.guns.fired_at_s > snapshot.time_s - 2)).sum()
        return fired_count > 8 and ship.casualties > 0 and snapshot.ranges_m(0)[1] < 170

    battle = Battle(Setup.from_link(DUEL_LINK))
    battle.command(0, SetCommander("npc"))
    run_until(battle, is_close_broadside)
    battle.command(0, SetCommander("player"))
    battle.run(seconds=0.5)
    return render_with_hud(renderer, battle)


def render_lesson(renderer: OffscreenRenderer) -> Image.Image:
    """Render the raking lesson at the step that tells the player to fire."""
    driver = play_lesson_until("rake", lambda _, step_index: step_index == 4)
    return render_screen(renderer, driver.game)


def render_extended(renderer: OffscreenRenderer) -> Image.Image:
    """Render boarders halfway along the enemy's deck."""
    driver = play_lesson_until("boarding", lambda driver, _: driver.ship.boarding.gain > 0.4)
    return render_with_hud(renderer, driver.battle)


def render_weather(renderer: OffscreenRenderer) -> Image.Image:
    """Render a seventy-four to windward, with its lower ports shut and a topmast about to break."""
    driver = play_lesson_until("weather", lambda _, step_index: step_index == 4)
    run_until(driver.battle, lambda ship: ship.overpressed > 0.4)
    return render_with_hud(renderer, driver.battle)


def render_telescope(renderer: OffscreenRenderer) -> Image.Image:
    """Render an enemy flagship's signal through the telescope."""
    driver = GameDriver("crown=frigate:player&cabal=seventy-four,frigate,frigate&seed=7")
    driver.tap_keys("H")
    driver.advance_time(100)
    driver.move_pointer(
        *compute_ship_rects(driver.game.build_draw_list(), *driver.screen.get_frame_input()[:2])[1].centre
    )
    driver.press_key("G")
    driver.advance_time(1)
    return render_screen(renderer, driver.game)


def render_lobby(renderer: OffscreenRenderer) -> Image.Image:
    """Render the host's lobby with two seated guests and one spectator."""
    with closing(MultiplayerHarness()) as harness:
        host = harness.host_room("crown=frigate:player,brig&cabal=frigate,brig&seed=7", "Player 1")
        for name, ship_index in (("Player 2", 1), ("Player 3", 2), ("Player 4", None)):
            harness.join_room(copy_invitation(host), name, ship_index)
        harness.wait_for_text(host, "Player 4 has joined")
        return render_screen(renderer, host.game)


def render_tack(renderer: OffscreenRenderer) -> Image.Image:
    """Render the instruments just before each of the three commands that follow the helm order in a tack."""
    battle = Battle(Setup.from_link("navalsim://battle?crown=frigate:player&cabal=cutter"))
    battle.command(0, Helm(-1))
    width, height = INSTRUMENTS_BOX[2] - INSTRUMENTS_BOX[0], INSTRUMENTS_BOX[3] - INSTRUMENTS_BOX[1]
    strip = Image.new("RGB", (3 * width, height))
    for column, (points, command) in enumerate(
        ((-2, Brace("main", 90)), (4, AutoTrim(True)), (7.5, Helm(0)))
    ):
        run_until(battle, lambda ship: ship.wind_angle_deg > points * units.POINT_DEG)  # noqa: B023
        strip.paste(render_with_hud(renderer, battle).crop(INSTRUMENTS_BOX), (column * width, 0))
        battle.command(0, command)
    return strip


IMAGES = {
    "builder": render_builder,
    "shipyard": render_shipyard,
    "lesson": render_lesson,
    "fight": render_fight,
    "extended": render_extended,
    "weather": render_weather,
    "telescope": render_telescope,
    "tack": render_tack,
    "lobby": render_lobby,
}

if __name__ == "__main__":
    with OffscreenRenderer.open(Quality.from_name("high")) as image_renderer:
        for image_name, render_image in IMAGES.items():
            image = render_image(image_renderer)
            image.save(IMAGE_DIRECTORY / f"guide-{image_name}.jpg", quality=84, subsampling=0)
