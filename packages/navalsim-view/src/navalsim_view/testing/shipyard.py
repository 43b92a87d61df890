"""Opens the shipyard screen in tests, and builds custom ship data for it."""

from navalsim_core import load_rules
from navalsim_view.testing.game_driver import GameDriver
from navalsim_view.ui.shipyard.screen import ShipyardScreen


def mark_as_guess(base, **extra_fields):
    return {"base": base, "mark": "tuning guess", **extra_fields}


def create_brig_variant(**overrides):
    return load_rules().data()["ships"]["brig"] | overrides


def create_deck(*calibres):
    """Return deck data with two guns for each (pounds, kind) in `calibres`."""
    guns = [{"pounds": pounds, "kind": kind, "count": mark_as_guess(2)} for pounds, kind in calibres]
    return {"height_ft": mark_as_guess(6), "guns": guns}


def open_shipyard(ship_class, compared_class=None, *, data=None, size=(1280, 720)):
    """Return a driver showing the page of `ship_class`, with `data` overlaid on the built-in rules."""
    driver = GameDriver(rules=load_rules(data), size=size)
    driver.game.show_screen(ShipyardScreen(driver.game, driver.screen, ship_class))
    if compared_class:
        driver.click_button("compare")
        while driver.screen.classes[1] != compared_class:
            driver.click_button("class", 1, 1)
    return driver


def get_source_text(driver, *button):
    """Hover over `button`, and return the source text shown at the bottom of the page."""
    driver.move_pointer(*driver.game.build_draw_list().buttons[button].centre)
    texts = driver.texts
    return " ".join(texts[len(texts) - texts[::-1].index("Expected to hit") + 1 :]).strip()
