import itertools

import pytest
from attrs import evolve

from navalsim_core import Conditions, Setup, ShipSetup
from navalsim_view.audio.event_collector import SoundEventCollector
from navalsim_view.input.bindings import Action
from navalsim_view.testing.game_driver import GameDriver, create_frozen_ship
from navalsim_view.testing.wind import create_wind
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import ARC, MIN_UI_SIZE
from navalsim_view.ui.hud import hud
from navalsim_view.ui.hud.instruments import weather
from navalsim_view.ui.hud.layout import compute_layout

SAIL_WARNING = "Too much sail: a topmast will go. Shorten sail"


def start_battle(ship_class="frigate", *other_ships, weather="steady", ship_options=None, **conditions):
    ship = ShipSetup(ship_class, "crown", commander="player", **ship_options or {})
    return GameDriver(
        Setup([ship, *other_ships], ruleset="extended", conditions=Conditions(weather=weather, **conditions))
    )


def test_key_or_click_toggles_staysails():
    driver, states = start_battle(), []
    for toggle in (lambda: driver.tap_keys("V"), lambda: driver.click_button(Action.STAYSAILS)):
        toggle()
        driver.advance_time(1)
        states.append(driver.texts[driver.texts.index("Steady", driver.texts.index("Staysails")) + 1])
        driver.wait_until(lambda: driver.ship.staysails in (0, 1), 120)
        states.append(weather.format_staysails(driver.ship))
    assert states == ["setting", "set", "taking in", "furled"]


@pytest.mark.parametrize(
    ("veered_deg", "risen_kn", "expected"),
    [(5, 0.5, "Veering, rising"), (-5, 0, "Backing"), (1, 0.5, "Rising"), (-1, 0, "Holding")],
)
def test_wind_trend_label(veered_deg, risen_kn, expected):
    assert (
        weather.format_trend(create_wind(0, 20, veered_deg=veered_deg, risen_kn=risen_kn, gust_share=0.3))
        == expected
    )


def test_gusts_are_labelled_and_leave_mean_speed_and_no_go_zone_stable():
    driver = start_battle(weather="shifting", wind_kn=16, ship_options={"heading_deg": 180, "frozen": True})
    driver.move_pointer(*compute_layout(driver.game.build_draw_list().bounds).weather.centre)
    texts, gusts_deg, errors_deg = [], [], []
    for _ in range(90):
        driver.advance_time(2, 0.2)
        texts.append(set(driver.texts))
        mean_deg = driver.battle.snapshot().wind.from_deg - driver.ship.heading_deg
        (sector,) = driver.find_quads(ARC, theme.scale_alpha(theme.GREY, 0.2)).turn_deg
        errors_deg.append((sector - mean_deg + 180) % 360 - 180)
        gusts_deg.append((driver.ship.wind_angle_deg - mean_deg + 180) % 360 - 180)
    assert all("16" in frame_texts for frame_texts in texts)
    assert {"gust", "lull"} <= set().union(*texts)
    assert max(map(abs, errors_deg)) < 0.1 < 4 < max(map(abs, gusts_deg))


@pytest.mark.parametrize(("from_deg", "expected"), [(135, "SE"), (292, "WNW")])
def test_compass_and_weather_panel_match_wind_direction(from_deg, expected):
    driver = start_battle(wind_from_deg=from_deg)
    (sector,) = driver.find_quads(ARC, theme.scale_alpha(theme.GREY, 0.2))
    assert sector.turn_deg == pytest.approx(driver.ship.wind_angle_deg, abs=0.1)
    assert expected in driver.texts


@pytest.mark.parametrize("shorten_sail", [True, False])
def test_sail_warning_and_sound_precede_topmast_loss(shorten_sail):
    driver, collector, sounds = start_battle(wind_kn=34), SoundEventCollector(max_time_scale=8), []
    assert "Too strong for full sail" in driver.texts
    assert SAIL_WARNING not in driver.texts
    driver.tap_keys("W")
    while sounds.count("creak") < 3:
        driver.advance_time(0.2, 0.2)
        assert SAIL_WARNING in driver.texts
        assert driver.now_s < 120
        sounds += [cue.voice for cue in collector.collect_sounds(driver.screen.get_frame_input(), 0.2).cues]
    driver.tap_keys(*"S" * shorten_sail)
    driver.advance_time(90, 0.2)
    assert (driver.ship.canvas_standing == 1) == shorten_sail == (SAIL_WARNING not in driver.texts)


def test_sail_warning_resets_time_scale_once():
    driver = start_battle(weather="rising", wind_kn=30, ship_options={"sail": "full"})
    driver.tap_keys("4")
    driver.wait_until(lambda: "Shorten sail soon" in driver.texts, 30)
    driver.wait_until(lambda: SAIL_WARNING in driver.texts, 30)
    assert driver.screen.time_scale == 1
    driver.tap_keys("2")
    driver.advance_time(1)
    assert driver.screen.time_scale == 2


def test_lee_battery_shows_ports_shut():
    driver = start_battle("seventy-four", wind_kn=28, ship_options={"sail": "full"})
    driver.wait_until(lambda: driver.ship.starboard.ports_shut, 60)
    assert driver.texts.count("Lower ports shut") == 1


def test_blanketed_ship_shows_label_and_hint():
    windward_ship = evolve(create_frozen_ship("first-rate", "cabal", 0, 50), sail="full")
    driver = start_battle("brig", windward_ship, ship_options={"x_m": 0, "y_m": 0, "frozen": True})
    driver.advance_time(2)
    assert "blanketed" in driver.texts
    driver.wait_until(lambda: "blanketed" in driver.game.shown_hints, 60)


def test_officers_are_shown_by_display_name():
    assert "Master-at-arms" in start_battle(ship_options={"officers": ["master-at-arms"]}).texts


@pytest.mark.parametrize("size", [MIN_UI_SIZE, (800, 900)])
def test_sail_warning_and_weather_panel_overlap_nothing(size):
    driver, occupied = start_battle(wind_kn=36, ship_options={"sail": "full"}), []
    driver.game.display.size = size
    ui = driver.game.display.build_draw_list(
        lambda ui: occupied.extend(
            hud.draw_hud(ui, driver.screen.get_frame_input(), driver.screen.build_view_model())
        )
    )
    assert SAIL_WARNING in ui.texts
    assert not [pair for pair in itertools.combinations(occupied, 2) if pair[0].inset(1).overlaps(pair[1])]
