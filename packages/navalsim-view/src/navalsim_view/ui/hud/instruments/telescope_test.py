from itertools import pairwise

from attrs import evolve

from navalsim_core import Battle, Setup, load_rules
from navalsim_view.testing.game_driver import GameDriver, create_frozen_ship
from navalsim_view.ui.hud.instruments import telescope


def create_ship(ship_class):
    setup = Setup([create_frozen_ship(ship_class, "cabal", 0, 0)], ruleset="extended")
    return Battle(setup).snapshot().ships[0]


def test_estimate_contains_true_count_at_any_range():
    for ship in map(create_ship, load_rules().classes):
        for casualties in range(0, ship.complement + 1, 7):
            for range_m in (20, 100, 400, 1000, 2500):
                low, high = telescope.estimate_men(evolve(ship, casualties=casualties), range_m)
                assert 0 <= low <= ship.complement - casualties <= high <= ship.complement


def test_estimate_widens_with_range_and_then_fails():
    ship = create_ship("frigate")
    ship = evolve(ship, casualties=ship.complement - 133)
    *estimates, farthest = (telescope.estimate_men(ship, range_m) for range_m in (50, 300, 700, 2400, 2600))
    assert all(near[1] - near[0] < far[1] - far[0] for near, far in pairwise(estimates))
    assert farthest is None


def test_damage_is_visible_only_nearby_and_fallen_spar_at_any_range():
    mast = create_ship("frigate").masts[0]
    hurt = evolve(mast, lower=evolve(mast.lower, soundness=0.7))
    fallen = evolve(mast, topmast=evolve(mast.topmast, fell_to="port"))
    actual = [
        telescope.describe_mast(entry, range_m)[0] for entry in (hurt, fallen) for range_m in (300, 3000)
    ]
    assert actual == ["hurt", "standing", "top gone", "top gone"]


def test_report_is_shown_while_key_is_held():
    ships = [
        create_frozen_ship("frigate", "crown", 0, 0, "player"),
        create_frozen_ship("brig", "cabal", 900, 0),
    ]
    driver = GameDriver(Setup(ships, ruleset="extended"))
    estimate = telescope.estimate_men(driver.battle.snapshot().ships[1], 900)
    expected = {"Foremast", "Mainmast", "standing", "{} to {}".format(*estimate)}
    driver.press_key("G")
    assert expected <= set(driver.texts)
    driver.release_key("G")
    assert not expected & set(driver.texts)
