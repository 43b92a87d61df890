import itertools
import math
import re

import numpy as np
import pytest
from attrs import evolve

from navalsim_core import GRADES, SIDES, Setup, ShipSetup, load_rules, units
from navalsim_view.input.bindings import Action
from navalsim_view.testing.game_driver import GameDriver, create_frozen_ship
from navalsim_view.ui.draw import theme
from navalsim_view.ui.draw.draw_list import BOX
from navalsim_view.ui.hud.instruments import ship_status

FLEETS = "crown=frigate,brig,cutter,{0}:player,{0},{0},brig,brig&cabal=" + ",".join(["{0}"] * 8)
NUMBER_PATTERN = re.compile(r"\d[\d,]*(?:\.\d+)?")


def start_battle(*other_ships):
    """Start a battle with an eastbound frigate at the origin, whose starboard battery faces south."""
    return GameDriver(Setup([create_frozen_ship("frigate", "crown", 0, 0, "player"), *other_ships]))


def test_displayed_numbers_match_snapshot():
    driver = start_battle(
        create_frozen_ship("brig", "cabal", 0, -150, "npc"), create_frozen_ship("frigate", "cabal", 700, 100)
    )
    driver.tap_keys("L", "L", "3")
    driver.wait_until(lambda: driver.ship.casualties and driver.ship.tally.hull_hits)
    driver.tap_keys("1")
    driver.wait_until(lambda: not len(driver.battle.snapshot().balls))
    driver.tap_keys("3")
    snapshot, ship = driver.battle.snapshot(), driver.ship
    gun_range, broadsides = snapshot.reach(0), snapshot.broadsides(0)
    near_yd, far_yd = snapshot.ranges_m(0)[1:] / units.YARD_M
    expected = [
        *(1, 2, 3),  # ship numbers
        *(
            number
            for broadside in broadsides
            for number in (2, broadside.hits, broadside.casualties)
            if number
        ),
        round(abs(ship.speed_kn), 1),
        *divmod(int(snapshot.time_s), 60),
        *(4, 5),  # the time scale, and the key that skips time
        *(
            count
            for crew in (ship.port.crew, ship.sail_crew, ship.starboard.crew)
            for count in (crew.present, crew.needed)
        ),
        *(ship.casualties, ship.complement, ship.tally.misses, ship.tally.hull_hits, ship.tally.rig_hits),
        *(round(near_yd), round(far_yd, -1)),
        *(round(range_m / units.YARD_M, -1) for range_m in (gun_range.close_m, gun_range.worthwhile_m)),
    ]
    actual = [
        float(number.replace(",", "")) for text in driver.texts for number in NUMBER_PATTERN.findall(text)
    ]
    assert sorted(actual) == sorted(expected)


@pytest.mark.parametrize(
    ("other_ships", "expected"),
    [
        ([create_frozen_ship("brig", "cabal", 0, -150)], "Ready"),
        ([create_frozen_ship("brig", "cabal", 400, 0)], "Not bearing"),
        ([create_frozen_ship("brig", "cabal", 0, -4000)], "Out of range"),
        (
            [create_frozen_ship("first-rate", "crown", 0, -60), create_frozen_ship("brig", "cabal", 0, -150)],
            "Fouled",
        ),
    ],
)
def test_station_bar_shows_battery_status(other_ships, expected):
    driver = start_battle(*other_ships)
    assert "Empty" in driver.texts
    driver.tap_keys("L", "4")
    for status in ("Clearing", "Loading", expected):
        driver.wait_until(lambda status=status: status in driver.texts, 60)


def test_station_bar_is_at_bottom_and_shows_order_and_load():
    driver = start_battle()
    port, starboard = (
        driver.game.build_draw_list().buttons[action,] for action in (Action.PORT_GUNS, Action.STARBOARD_GUNS)
    )
    assert port.x < starboard.x
    assert ((port.x + starboard.right) / 2, port.bottom) == pytest.approx((640, 720 - theme.MARGIN))

    def measure_gauge(colour):
        quads = driver.find_quads(BOX, colour)
        return max(
            (quad.width for quad in quads if port.contains(quad.position.real, quad.position.imag)), default=0
        )

    driver.tap_keys("J", "4")
    driver.wait_until(lambda: driver.ship.port.load > 0.5)
    assert {"Load", "Stand Down"} <= set(driver.texts)
    fill_width, track_width = measure_gauge(theme.BRASS), measure_gauge(theme.TRACK)
    assert fill_width / track_width == pytest.approx(driver.ship.port.load, abs=0.02)
    driver.tap_keys("J")
    driver.advance_time()
    assert {"Fire at Will", "Load"}.intersection(driver.texts) == {"Fire at Will"}


def test_tally_is_at_top_centre():
    (panel,) = (
        quad
        for quad in start_battle().find_quads(BOX, theme.PANEL)
        if quad.position.imag < 40 and quad.width > 250
    )
    assert panel.position.real == 640


def count_red_quads(driver):
    colours = driver.game.build_draw_list().build_instances()[:, 10:13]
    return sum(np.isclose(colours, red[:3]).all(axis=1).sum() for red in (theme.WARNING, theme.ALARM))


def test_crew_shortage_warning_shows_only_if_standing_down_helps():
    driver = start_battle()
    driver.tap_keys("J", "L", "4")
    driver.advance_time(3)
    assert driver.texts.count("Short of men") == 2
    driver.wait_until(lambda: driver.ship.port.loaded == driver.ship.starboard.loaded == 23)
    assert driver.ship.port.crew.starved
    assert not count_red_quads(driver)
    driver.tap_keys("W")
    driver.advance_time(0.3)
    assert driver.texts.count("Short of men") == 1


@pytest.mark.parametrize("ship_class", load_rules().classes)
def test_duel_shows_no_alarm_before_first_casualty(ship_class):
    driver = GameDriver(f"crown={ship_class}:player&cabal={ship_class}&seed=4")
    driver.tap_keys("L", "L", "3")
    while not driver.ship.casualties:
        assert not count_red_quads(driver), driver.texts
        driver.advance_time(0.4, 0.2)


def test_head_to_wind_shows_in_irons_astern_and_aback():
    driver = GameDriver(Setup([ShipSetup("frigate", "crown", commander="player", heading_deg=0, speed_kn=0)]))
    driver.wait_until(lambda: {"in irons", "astern", "aback", "No-go zone"} <= set(driver.texts), 30)


def test_compass_warns_before_no_go_limit():
    driver = GameDriver(Setup([ShipSetup("frigate", "crown", commander="player", heading_deg=120)]))
    assert "Near the limit" not in driver.texts
    driver.press_key("A")
    driver.wait_until(lambda: "Near the limit" in driver.texts, 60)
    assert abs(driver.ship.wind_angle_deg) >= driver.ship.no_go_deg


def test_instruments_show_keys_only_while_commanding():
    keys = set("ADWSQEZCFJLK")
    assert keys <= set(start_battle().texts)
    assert keys.intersection(GameDriver("crown=brig&cabal=brig").texts) == set("WSE")  # the compass's letters


@pytest.mark.parametrize("size", [(1024, 600), (1280, 720), (3840, 2160)])
def test_labels_and_buttons_do_not_overlap(size):
    driver = GameDriver(FLEETS.format("seventy-four").replace(":player", ""), size=size)
    driver.tap_keys("Tab", "Tab", "Tab", "4")
    assert sum(button[0] == "follow" for button in driver.game.build_draw_list().buttons) >= 6
    for _ in range(8):
        rects = driver.game.build_draw_list().buttons.values()
        assert not any(first.overlaps(second) for first, second in itertools.combinations(rects, 2))
        driver.advance_time(3, frame_s=0.2)


def test_small_battle_labels_show_commander_status_and_side():
    driver = start_battle(
        *(
            create_frozen_ship("brig", side, 600, 120 * index - 180, "npc")
            for index, side in enumerate(SIDES * 2)
        )
    )
    assert sorted(text for text in driver.texts if "NPC" in text) == [
        "Normal NPC · In squadron · Cabal",
        "Normal NPC · In squadron · Crown",
        "Normal NPC · In squadron · Crown",
        "Normal NPC · Under command · Cabal",
    ]


@pytest.mark.parametrize("grade", GRADES)
def test_label_shows_grade_for_npc_only(grade):
    ships = [
        create_frozen_ship("frigate", "crown", 0, 0, "player"),
        create_frozen_ship("brig", "cabal", 600, 0, "npc"),
    ]
    texts = GameDriver(Setup([evolve(ship, grade=grade) for ship in ships])).texts
    assert {f"{grade.title()} NPC · Under command · Cabal", "Player · Under command · Crown"} <= set(texts)


def test_longest_status_fits_ship_status_panel():
    driver = GameDriver("crown=frigate&cabal=frigate")
    status = "Normal NPC · Under command · Crown"
    assert status in driver.texts
    assert driver.game.build_draw_list().measure_text(status, theme.SMALL) <= ship_status.WIDTH - 20


def test_ship_without_commander_is_labelled_unattended():
    assert (
        "No commander · Unattended · Cabal" in start_battle(create_frozen_ship("brig", "cabal", 600, 0)).texts
    )


def test_distant_label_expands_on_hover():
    driver = GameDriver(FLEETS.format("frigate").replace(":player", ""))
    farthest = [
        rect for button, rect in driver.game.build_draw_list().buttons.items() if button[0] == "follow"
    ][-1]
    initial_count = driver.texts.count("Normal NPC · In squadron · Cabal")
    driver.move_pointer(*farthest.centre)
    assert driver.texts.count("Normal NPC · In squadron · Cabal") == initial_count + 1


def test_struck_ship_is_marked_at_any_range():
    near_ships = [
        create_frozen_ship("brig", "crown", 200 + 60 * index, (-1) ** index * 120) for index in range(9)
    ]
    far_ships = [
        create_frozen_ship("first-rate", "crown", 6000, 40, "npc"),
        create_frozen_ship("cutter", "cabal", 6000, 0),
    ]
    driver = start_battle(*near_ships, *far_ships)
    driver.tap_keys("4")
    driver.wait_until(lambda: driver.battle.decided)
    assert "You have won" in driver.texts
    (label,) = (
        placed_label
        for (index, _), placed_label in driver.screen.hud_state.labels.visible.items()
        if index == 11
    )
    assert any(
        label.rect.contains(position.real, position.imag)
        for position in driver.find_quads(BOX, theme.IVORY).position
    )


def test_strike_shows_toast_until_last_one_shows_single_notice():
    driver = start_battle(
        create_frozen_ship("cutter", "cabal", 0, -40), create_frozen_ship("cutter", "cabal", 0, 40)
    )
    driver.tap_keys("L", "L", "4")
    driver.wait_until(lambda: "The Cabal’s Cutter 2 has struck" in driver.texts)
    driver.advance_time(10)
    assert not any("has struck" in text for text in driver.texts)
    driver.tap_keys("L", "J", "J")
    driver.wait_until(lambda: driver.battle.decided)
    crown, *cabal = (ship.casualties for ship in driver.battle.snapshot().ships)
    assert {"You have won", f"Men lost: Crown {crown}, Cabal {sum(cabal)}"} <= set(driver.texts)
    assert not any("has struck" in text for text in driver.texts)
    driver.click_button("dismiss")
    assert "You have won" not in driver.texts


@pytest.mark.parametrize("bearing_deg", range(0, 360, 30))
def test_enemy_range_is_shown_at_any_bearing(bearing_deg):
    range_m, bearing = 500 * units.YARD_M, math.radians(bearing_deg)
    assert (
        "500 yd"
        in start_battle(
            create_frozen_ship("brig", "cabal", range_m * math.sin(bearing), range_m * math.cos(bearing))
        ).texts
    )


def test_button_hit_testing_on_hidpi_screen():
    driver = GameDriver("crown=brig:player&cabal=brig", size=(2560, 1440))
    driver.game.display.density = 2
    assert driver.game.build_draw_list().bounds[2:] == (1280, 720)
    driver.click_button(Action.PORT_GUNS)
    driver.advance_time()
    assert driver.ship.port.order == "load"


def test_stood_down_battery_shows_partial_load():
    driver = start_battle()
    driver.tap_keys("L", "4")
    driver.wait_until(lambda: driver.ship.starboard.load > 0.2)
    driver.tap_keys("L", "L")
    driver.advance_time()
    assert "Part loaded" in driver.texts


def test_long_class_name_is_truncated_and_keeps_number():
    name = "Great double-banked razee of the line"
    rules = load_rules({"ships": {"cutter": {"name": name}}})
    ships = [("first-rate", "crown", 0, 0, "player"), ("cutter", "crown", 200, 0, "npc")]
    ships += [("cutter", "cabal", 0, -40, "npc"), ("brig", "cabal", 9000, 0)]
    driver = GameDriver(Setup([create_frozen_ship(*ship) for ship in ships]), rules=rules)
    driver.tap_keys("K", "Enter", "L", "L", "4")
    driver.advance_time()
    texts = set(driver.texts)
    driver.wait_until(lambda: any("has struck" in text for text in driver.texts))
    driver.advance_time(1)
    texts |= set(driver.texts)
    texts |= set(GameDriver("crown=cutter:player&cabal=brig", rules=rules).texts)
    driver.game.open_builder(Setup.from_link("navalsim://battle?crown=cutter&cabal=brig"))
    texts |= set(driver.texts)

    names = [text for text in texts if "Great" in text]
    assert all("…" in text and "line" not in text for text in names)
    suffixes = sorted({text.partition("…")[2] for text in names})
    assert suffixes == ["", " 1", " 2", " 3", " 3 has struck", " 3, struck", " 3:"]
