import pytest

from navalsim_core import Setup, ShipSetup, units
from navalsim_view.input.events import FocusLost, KeyDown
from navalsim_view.testing.game_driver import GameDriver


def start_solo_battle(ship_class="frigate", **ship_options):
    return GameDriver(Setup([ShipSetup(ship_class, "crown", commander="player", **ship_options)]))


def start_battle_with_enemy_to_starboard():
    own_ship = ShipSetup("frigate", "crown", commander="player", x_m=0, y_m=0, heading_deg=90, frozen=True)
    enemy = ShipSetup("first-rate", "cabal", commander="none", x_m=0, y_m=-150, heading_deg=90, frozen=True)
    return GameDriver(Setup([own_ship, enemy]))


@pytest.mark.parametrize(("key", "sign"), [("A", -1), ("←", -1), ("D", 1), ("→", 1)])
def test_helm_key_moves_rudder_and_release_centres_it(key, sign):
    driver = start_solo_battle()
    driver.hold_key(key, 2)
    assert driver.ship.rudder_deg * sign > 0
    driver.wait_until(lambda: driver.ship.rudder_deg == 0, 20)


def test_double_tap_latches_helm_until_next_helm_key():
    driver = start_solo_battle()
    driver.hold_key("D", 0.1)
    driver.advance_time(0.1)
    driver.tap_keys("D")
    driver.advance_time(20)
    assert driver.ship.rudder_deg == driver.ship.rudder_limit_deg
    assert "Hard over" in driver.texts
    driver.tap_keys("A")
    driver.advance_time(0.2)
    assert driver.ship.helm == 0


@pytest.mark.parametrize(("second_key", "pause_s"), [("A", 0.5), ("D", 0)])
def test_slow_or_alternating_taps_do_not_latch_helm(second_key, pause_s):
    driver = start_solo_battle()
    driver.tap_keys("A")
    driver.advance_time(pause_s)
    driver.tap_keys(second_key)
    driver.advance_time(0.2)
    assert driver.ship.helm == 0


def test_double_tap_across_slow_frame_latches_helm():
    driver = start_solo_battle()
    driver.game.handle_event(KeyDown("A", 0.0, 0.5))
    driver.release_key("A")
    driver.game.handle_event(KeyDown("A", 0.5, 1.0))
    driver.release_key("A")
    driver.advance_time(1)
    assert driver.ship.helm == -1


def test_auto_repeat_does_not_latch_helm():
    driver = start_solo_battle()
    for _ in range(5):
        driver.press_key("A")
        driver.advance_time(0.1)
    driver.release_key("A")
    driver.advance_time(0.1)
    assert driver.ship.helm == 0


def test_tap_within_one_frame_moves_rudder():
    driver = start_solo_battle()
    driver.tap_keys("D")
    driver.advance_time(0.1)
    assert driver.ship.rudder_deg > 0


def test_latest_held_helm_key_has_priority():
    driver = start_solo_battle()
    driver.press_key("A")
    driver.hold_key("D", 0.5)
    assert driver.ship.helm == 1
    driver.advance_time(0.1)
    assert driver.ship.helm == -1


@pytest.mark.parametrize("interruption", ["focus", "menu"])
def test_focus_loss_or_menu_releases_held_keys(interruption):
    driver = start_solo_battle()
    driver.press_key("A")
    driver.press_key("E")
    driver.advance_time(1)
    if interruption == "focus":
        driver.game.handle_event(FocusLost())
        driver.tap_keys("Esc")
    else:
        driver.tap_keys("Esc", "Esc")
    driver.advance_time(0.2)
    belayed_deg = driver.ship.fore.angle_deg
    driver.advance_time(2)
    assert (driver.ship.helm, driver.ship.fore.angle_deg) == (0, belayed_deg)


def test_sail_keys_change_one_level_and_clamp():
    driver = start_solo_battle()
    for keys, level in (("WW", "full"), ("S", "topsails"), ("↓↓↓", "none"), ("↑", "topsails")):
        driver.tap_keys(*keys)
        driver.advance_time()
        assert driver.ship.sail == level


@pytest.mark.parametrize(("ship_class", "anticlockwise"), [("frigate", 1), ("cutter", -1)])
@pytest.mark.parametrize(("group", "keys"), [("fore", "QE"), ("main", "ZC")])
def test_q_and_z_brace_anticlockwise(ship_class, anticlockwise, group, keys):
    driver = start_solo_battle(ship_class)
    for key, direction in zip(keys, (anticlockwise, -anticlockwise), strict=True):
        driver.press_key(key)
        driver.advance_time(0.5)
        yards = getattr(driver.ship, group)
        assert yards.ordered_deg == direction * yards.limit_deg
        driver.release_key(key)


def test_manual_brace_disables_auto_trim_and_f_restores_it():
    driver = start_solo_battle()
    driver.press_key("Z")
    driver.advance_time(1)
    assert not driver.ship.auto_trim
    driver.tap_keys("F")
    driver.advance_time()
    driver.release_key("Z")
    driver.advance_time(1)
    assert driver.ship.auto_trim


def test_each_gun_key_cycles_its_own_battery():
    driver = start_solo_battle()
    for keys, orders in (
        ("J", ("load", "stand-down")),
        ("JLL", ("fire-at-will",) * 2),
        ("L", ("fire-at-will", "stand-down")),
    ):
        driver.tap_keys(*keys)
        driver.advance_time()
        assert (driver.ship.port.order, driver.ship.starboard.order) == orders


@pytest.mark.parametrize("interval_s", [0, 0.3])
def test_double_press_from_load_does_not_fire(interval_s):
    driver = start_battle_with_enemy_to_starboard()
    driver.tap_keys("L")
    driver.wait_until(lambda: driver.ship.starboard.status == "ready")
    driver.hold_key("L", interval_s)
    driver.tap_keys("L")
    driver.advance_time(3)
    assert (driver.ship.starboard.order, driver.ship.tally.shots) == ("stand-down", 0)


@pytest.mark.parametrize("interval_s", [0, 0.3])
def test_double_press_from_fire_at_will_keeps_gun_crew(interval_s):
    driver = start_battle_with_enemy_to_starboard()
    driver.tap_keys("L", "L")
    driver.wait_until(lambda: driver.ship.tally.shots and not driver.ship.starboard.crew.coming)
    crew_count = driver.ship.starboard.crew.present
    driver.hold_key("L", interval_s)
    driver.tap_keys("L")
    driver.advance_time(1)
    assert (driver.ship.starboard.order, driver.ship.starboard.crew.present) == ("load", crew_count)


@pytest.mark.parametrize(
    ("heading_deg", "helm_key", "brace_key", "sign"), [(90, "A", "Z", 1), (270, "D", "C", -1)]
)
def test_frigate_tacks_with_documented_key_sequence(heading_deg, helm_key, brace_key, sign):
    def wait_for_wind_angle(points):
        driver.wait_until(lambda: driver.ship.wind_angle_deg * sign > points * units.POINT_DEG, 120)

    driver = start_solo_battle(heading_deg=heading_deg)
    driver.tap_keys(helm_key, helm_key, "3")
    wait_for_wind_angle(-2)
    driver.press_key(brace_key)
    driver.wait_until(lambda: driver.ship.main.angle_deg == sign * driver.ship.main.limit_deg, 20)
    driver.release_key(brace_key)
    assert driver.ship.fore.aback
    wait_for_wind_angle(4)
    driver.tap_keys("F")
    driver.wait_until(lambda: "No-go zone" not in driver.texts, 60)
    driver.tap_keys(helm_key)
    assert driver.battle.time_s < 180
    driver.advance_time(10)
    assert driver.ship.wind_angle_deg * sign > driver.ship.no_go_deg
    assert driver.ship.speed_kn > 3
    assert (driver.ship.helm, driver.texts.count("drawing")) == (0, 2)
