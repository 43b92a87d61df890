import pytest

from navalsim_core import NavalsimError
from navalsim_view.compositing.offscreen import SCREENS, OffscreenRenderer
from navalsim_view.render.quality import Quality
from navalsim_view.testing.game_driver import GameDriver
from navalsim_view.testing.xvfb import SMALL_WINDOW

KEYS_BY_SCREEN = {"hud": [], "signals": ["K"], "pause": ["Esc"], "controls": ["Esc", "→", "Enter"]}


@pytest.fixture(scope="module")
def renderer():
    with OffscreenRenderer.open(Quality.from_name("low")) as renderer:
        yield renderer


@pytest.mark.needs_gl
@pytest.mark.parametrize("screen", SCREENS)
def test_offscreen_image_matches_game_frame(renderer, screen):
    if screen == "builder":
        driver = GameDriver(size=SMALL_WINDOW)
        setup = driver.screen.setup
    else:
        driver, setup = GameDriver("crown=brig:player,cutter&cabal=cutter", size=SMALL_WINDOW), None
        driver.advance_time(1)
        driver.tap_keys(*KEYS_BY_SCREEN[screen])
    frame = driver.screen.get_frame_input()
    image = renderer.render(*frame[:2], SMALL_WINDOW, screen, setup=setup, rules=driver.game.rules)
    assert image.tobytes() == renderer.render_frame(frame, driver.game.build_draw_list()).tobytes()
    assert image.tobytes() != renderer.render(*frame[:2], SMALL_WINDOW).tobytes()


@pytest.mark.needs_gl
def test_unknown_screen_error_names_the_screen(renderer):
    with pytest.raises(NavalsimError, match="chart"):
        renderer.render(*GameDriver().screen.get_frame_input()[:2], SMALL_WINDOW, "chart")
