import itertools
from unittest.mock import Mock

import pytest
from attrs import evolve

from navalsim_core import Battle, Board, Conditions, Modifier, Setup, ShipSetup, load_rules
from navalsim_view.input.bindings import EXTENDED, Action
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.testing.game_driver import GameDriver, create_frozen_ship
from navalsim_view.testing.lessons import LessonDriver, play_lesson, start_lesson
from navalsim_view.testing.posed_ships import FakeSnapshot
from navalsim_view.ui.draw.draw_list import MIN_UI_SIZE
from navalsim_view.ui.hud import hud
from navalsim_view.ui.hud.instruments import compass, orders, stations
from navalsim_view.ui.hud.labels.screen_bounds import compute_ship_rects
from navalsim_view.ui.widgets import strings

OWN_SHIP = create_frozen_ship("frigate", "crown", 0, 0, "player")
STAT_OVERRIDES = {"crew": {"grapple_ft": 60, "grapple_kn": 4, "cut_free_per_s": 0, "carry_s": 20}}


def start_extended_battle(*ships):
    stats = {
        file: {"stats": {name: {"base": base, "mark": "tuning guess"} for name, base in bases.items()}}
        for file, bases in STAT_OVERRIDES.items()
    }
    setup = Setup(ships, ruleset="extended", conditions=Conditions(weather="steady"))
    return GameDriver(setup, rules=load_rules(stats, ruleset="extended"))


def collect_texts(driver, seconds):
    """Advance `driver` by `seconds`, and return the set of strings drawn, sampled once per second."""
    texts = set()
    for _ in range(seconds):
        driver.advance_time(1, 0.2)
        texts.update(driver.texts)
    return texts


def collect_lesson_texts(name):
    driver, texts = start_lesson(name), set()
    for _ in itertools.islice(play_lesson(driver, LessonDriver(name)), 0, None, 5):
        texts.update(driver.texts)
    return " | ".join(texts)


def start_alongside(ship_class, own_ship=OWN_SHIP, **options):
    return start_extended_battle(
        own_ship,
        ShipSetup(
            ship_class,
            "cabal",
            commander="player",
            x_m=0,
            y_m=-22,
            heading_deg=90,
            speed_kn=0,
            sail="none",
            **options,
        ),
    )


def test_launch_rules_ignore_extended_keys_and_hide_extended_panels():
    driver, baseline = (
        GameDriver(Setup([OWN_SHIP, create_frozen_ship("brig", "cabal", 0, -22)])),
        GameDriver(Setup([OWN_SHIP, create_frozen_ship("brig", "cabal", 0, -22)])),
    )
    driver.tap_keys(*EXTENDED.keys)
    for instance in (driver, baseline):
        instance.advance_time(2)
    assert driver.battle.snapshot().ships == baseline.battle.snapshot().ships
    assert not {"Round shot", "No boarding", "Mizzen", *EXTENDED.keys} & set(driver.texts)


def test_key_or_click_cycles_shot_type_and_updates_range_rings():
    driver = start_extended_battle(OWN_SHIP, create_frozen_ship("brig", "cabal", 900, 0))
    driver.tap_keys("9", "9")
    driver.click_button(Action.PORT_SHOT)
    driver.advance_time()
    assert (driver.ship.port.shot, driver.ship.starboard.shot) == ("chain", "double")
    ranges = [driver.battle.snapshot().reach(0, shot) for shot in ("chain", "double")]
    assert driver.screen.get_frame_input().overlays.rings.ranges_m == tuple(
        (shot_range.close_m, shot_range.worthwhile_m) for shot_range in ranges
    )


def test_orders_row_shows_ordered_and_loaded_shot_separately():
    driver = start_extended_battle(OWN_SHIP, create_frozen_ship("brig", "cabal", 900, 0))
    driver.tap_keys("L", "4")
    driver.wait_until(lambda: "Loading: 23 round" in driver.texts)
    assert not driver.ship.starboard.loaded
    driver.wait_until(lambda: driver.ship.starboard.loaded == 23)
    driver.tap_keys("9")
    driver.advance_time()
    assert {"Chain shot", "In guns: 23 round", "Round shot", "Nothing in the guns"} <= set(driver.texts)


def test_loaded_shot_counts_only_fully_loaded_guns():
    driver = start_extended_battle(OWN_SHIP, create_frozen_ship("brig", "cabal", 900, 0))
    driver.tap_keys("L", "4")
    driver.wait_until(lambda: driver.ship.starboard.loaded)
    loaded_count = driver.ship.starboard.loaded
    assert loaded_count < 23
    assert (
        orders.format_loaded_shot(driver.battle.snapshot(), driver.ship, 1)
        == f"In guns: {loaded_count} round"
    )


@pytest.mark.parametrize(("loaded_count", "expected"), [(1, "Loading"), (20, "Poor shot")])
def test_mostly_empty_battery_shows_loading_instead_of_poor_shot(loaded_count, expected):
    battery = start_extended_battle(OWN_SHIP).ship.port
    assert (
        stations.format_battery_status(evolve(battery, status="poor-shot", loaded=loaded_count)) == expected
    )


def test_battery_holding_fire_names_key_that_fires_it():
    driver = start_extended_battle(OWN_SHIP, create_frozen_ship("frigate", "cabal", 0, -1000))
    driver.tap_keys("L", "L")
    driver.wait_until(lambda: driver.ship.starboard.load == 1)
    driver.advance_time(1)
    assert {"Poor shot", "Press 6 to fire anyway"} <= set(driver.texts)
    assert driver.ship.tally.shots == 0
    driver.tap_keys("6")
    driver.advance_time(0.3)
    assert driver.ship.tally.shots == driver.ship.starboard.guns


def test_mast_strain_fall_and_wreck_messages_are_shown():
    texts = collect_lesson_texts("masts")
    for expected in (
        "strained",
        "Too weak for full sail",
        "Shorten sail now",
        "mast is down",
        "Cutting away wreck",
        "Wreck masks",
        "Brig 2 has lost its",
    ):
        assert expected in texts


def test_displayed_gap_matches_grapple_distance():
    for y_m in range(-24, -34, -2):
        driver = start_extended_battle(OWN_SHIP, create_frozen_ship("brig", "cabal", 0, y_m))
        driver.tap_keys("I")
        gap_m, _ = driver.battle.snapshot().apart(0, 1)
        assert f"Gap {strings.format_yards(gap_m)}, limit 20" in driver.texts
        driver.advance_time(2)
        assert (driver.ship.grappled_to == 1) == (gap_m < driver.ship.boarding.grapple_m)


def test_each_boarding_stage_shows_message():
    driver = start_alongside("cutter")
    driver.tap_keys("I")
    assert {
        "Grappled Cutter 2",
        "Cutter 2, grappled",
        "Boarding Cutter 2",
        "Took Cutter 2 as a prize:",
        "Cutter 2, prize",
        "Prize of the Crown",
    } <= collect_texts(driver, 90)


def test_releasing_prize_is_not_logged_as_collision():
    texts = collect_lesson_texts("boarding")
    assert "as a prize" in texts
    assert "Collided" not in texts


@pytest.mark.parametrize("ship_class", ["cutter", "frigate", "first-rate"])
def test_grappled_enemy_is_labelled_at_min_window_size(ship_class):
    driver = start_alongside(ship_class)
    driver.game.display.size = MIN_UI_SIZE
    driver.tap_keys("I")
    collect_texts(driver, 8)
    assert any(text.endswith(" 2, grappled") for text in collect_texts(driver, 2))


def test_board_key_recalls_boarders():
    driver = start_alongside("frigate")
    driver.tap_keys("I")
    driver.wait_until(lambda: driver.ship.boarding.gain)
    driver.tap_keys("I")
    assert "Cut free from Frigate 2" in collect_texts(driver, 10)


@pytest.mark.parametrize(
    ("prowess", "expected"),
    [
        (0.2, {"Repelled the boarders from Frigate 2"}),
        (5, {"Boarded by Frigate 2", "Taken by Frigate 2", "Prize"}),
    ],
)
def test_being_boarded_shows_messages(prowess, expected):
    driver = start_alongside("frigate", modifiers=[Modifier("prowess", multiply=prowess)])
    driver.battle.command(1, Board(True))
    assert {"Grappled by Frigate 2: cutting free", *expected} <= collect_texts(driver, 90)


def test_losing_boarding_shows_hint():
    driver = start_alongside("frigate", modifiers=[Modifier("prowess", multiply=5)])
    driver.tap_keys("I")
    driver.wait_until(lambda: driver.ship.grappled_to == 1)
    driver.advance_time(3)
    assert "The odds are against your boarders" in "".join(
        driver.screen.get_card().instruction.format_segments()
    )


def test_cut_free_by_enemy_is_attributed_to_enemy():
    driver = start_alongside("frigate", modifiers=[Modifier("cut_free_per_s", add=1)])
    driver.tap_keys("I")
    assert {"Frigate 2 has broken free", "Cut free from Frigate 2"} & collect_texts(driver, 5) == {
        "Frigate 2 has broken free"
    }


def remove_masts(ship, count):
    def mark_fallen(spar):
        return evolve(spar, fell_to="port", fell_at_s=0)

    fallen_masts = [
        evolve(mast, standing=0.05, lower=mark_fallen(mast.lower), topmast=mark_fallen(mast.topmast))
        for mast in ship.masts
    ]
    return evolve(
        ship,
        masts=(*fallen_masts[:count], *ship.masts[count:]),
        canvas_standing=1 - count / len(fallen_masts),
    )


@pytest.mark.parametrize(
    ("fallen_count", "expected_gone"), [(0, [False, False]), (1, [True, False]), (3, [True, True])]
)
def test_compass_omits_sails_of_fallen_masts(fallen_count, expected_gone):
    ship, ui = (
        remove_masts(start_extended_battle(evolve(OWN_SHIP, sail="topsails")).ship, fallen_count),
        Mock(),
    )
    compass._draw_rig(ui, 0, 0, ship, leeward=1)
    assert ui.draw_cached.call_count == 3 - fallen_count
    assert [
        compass.get_trim_status(ship, yards) == "gone" for yards in (ship.fore, ship.main)
    ] == expected_gone
    assert stations.get_sail_crew_status(ship) == ("No masts" if fallen_count == 3 else "Set")


def test_dismasting_lowers_top_of_screen_bounds():
    driver = start_extended_battle(OWN_SHIP)
    ui, (state, camera, _) = driver.game.build_draw_list(), driver.screen.get_frame_input()
    dismasted_state = InterpolatedState.from_snapshot(
        FakeSnapshot(state.snapshot, ships=(remove_masts(driver.ship, 3),))
    )
    intact, dismasted = (
        compute_ship_rects(ui, ship_state, camera)[0] for ship_state in (state, dismasted_state)
    )
    assert dismasted.y > intact.y + 0.4 * intact.height
    assert dismasted.bottom == pytest.approx(intact.bottom, abs=1)


def test_status_tags_include_dismasted_and_grappled():
    ship = Battle(Setup([OWN_SHIP], ruleset="extended")).snapshot().ships[0]
    stump = evolve(ship.masts[0], lower=evolve(ship.masts[0].lower, fell_to="port"))
    assert strings.get_status_tags(evolve(ship, masts=(stump,), grappled_to=1)) == ("dismasted", "grappled")


@pytest.mark.parametrize("size", [MIN_UI_SIZE, (800, 900), (3440, 1440)])
def test_extended_panels_fit_window_without_overlap(size):
    driver = start_alongside("brig", evolve(OWN_SHIP, officers=("gunner", "surgeon")))
    driver.game.display.size, occupied = size, []
    ui = driver.game.display.build_draw_list(
        lambda ui: occupied.extend(
            hud.draw_hud(ui, driver.screen.get_frame_input(), driver.screen.build_view_model())
        )
    )
    assert {"Gunner, Surgeon", "Near Brig 2: no order to board"} <= set(ui.texts)
    assert not [pair for pair in itertools.combinations(occupied, 2) if pair[0].inset(1).overlaps(pair[1])]
    assert all(
        ui.bounds.contains(rect.x, rect.y) and ui.bounds.contains(rect.right, rect.bottom)
        for rect in occupied
    )
