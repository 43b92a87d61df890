"""Captain behaviour under the Extended rules: masts, shot types, boarding and weather."""

import pytest

from navalsim_core import Modifier
from navalsim_core.sim.enums import LOWER
from navalsim_core.testing.battles import NEVER_STRIKES, create_extended_battle, get_ship, load_feature_rules
from navalsim_core.testing.captains import has_tacked, iter_snapshots, make_npc_ship, make_target_ship


def create_modifiers(**stats):
    return [Modifier(stat, add=value) for stat, value in stats.items()]


def simulate_beat(wind_kn, fallen_masts=(), ship_class="frigate", **stats):
    """Return the ship's state each second for 500 s, starting with an enemy on its weather quarter."""
    own_ship = make_npc_ship(ship_class, heading_deg=85, sail="full", modifiers=create_modifiers(**stats))
    battle = create_extended_battle(
        load_feature_rules("masts"), own_ship, make_target_ship(x_m=-500, y_m=500), wind_kn=wind_kn
    )
    rig = battle._engine.ships["rig"]
    rig["damaged"][0] = bool(fallen_masts)
    rig["masts"]["spars"]["damage"][0, list(fallen_masts), LOWER] = 1
    return [snapshot.ships[0] for snapshot in iter_snapshots(battle, 500, interval_s=1)]


def test_captain_does_not_tack_below_minimum_speed():
    assert has_tacked(simulate_beat(8))
    assert not has_tacked(simulate_beat(8, tacking_kn=6))


def test_brigantine_tacks_or_wears_depending_on_tacking_speed():
    assert has_tacked(simulate_beat(20, ship_class="brigantine"))
    wearing = simulate_beat(20, ship_class="brigantine", tacking_kn=20)
    assert not has_tacked(wearing)
    assert any(state.wind_angle_deg * wearing[0].wind_angle_deg < 0 for state in wearing)


@pytest.mark.parametrize("ship_class", ["brig", "frigate", "seventy-four"])
def test_captain_avoids_irons_without_foremast(ship_class):
    samples = simulate_beat(12, [0], ship_class, tacking_canvas=0.9, crippled_off_deg=25)
    assert samples[-1].masts[0].lower.fell_to
    assert not any(state.in_irons for state in samples)


def test_fully_dismasted_ship_is_not_in_irons():
    battle = create_extended_battle(
        load_feature_rules("masts"), make_target_ship(heading_deg=0, modifiers=NEVER_STRIKES)
    )
    assert get_ship(battle).in_irons
    rig = battle._engine.ships["rig"]
    rig["damaged"][0], rig["masts"]["spars"]["damage"][0] = True, 1
    battle.run(seconds=2)
    assert (get_ship(battle).canvas, get_ship(battle).canvas_standing, get_ship(battle).in_irons) == (
        1,
        0,
        False,
    )


@pytest.mark.parametrize(("offset_m", "expect_boarding"), [(30, False), (400, True)])
def test_captain_boards_only_if_path_is_clear(offset_m, expect_boarding):
    boarding_modifiers = create_modifiers(
        board_odds=0.1, board_lengths=10, board_speed_share=1, board_run_s=90
    )
    ships = (
        make_npc_ship(heading_deg=180, modifiers=boarding_modifiers),
        make_target_ship("brig", y_m=-300),
        make_target_ship(side="crown", x_m=offset_m, y_m=-150),
    )
    battle = create_extended_battle(load_feature_rules("boarding"), *ships)
    assert (
        any(snapshot.ships[0].boarding.ordered for snapshot in iter_snapshots(battle, 10)) == expect_boarding
    )


AUTO_SHOT_STATS = {"loads": 3, "double_within_yd": 150, "chain_beyond_yd": 400, "chain_after_s": 45}


@pytest.mark.parametrize(("range_m", "shot"), [(60, "double"), (250, "round"), (600, "chain")])
def test_captain_selects_shot_type_by_range(range_m, shot):
    own_ship = make_npc_ship(frozen=True, modifiers=create_modifiers(**AUTO_SHOT_STATS))
    battle = create_extended_battle(load_feature_rules("shot"), own_ship, make_target_ship(y_m=-range_m))
    battle.run(seconds=5)
    assert get_ship(battle).starboard.shot == shot


def test_captain_loads_round_shot_beyond_effective_range_of_chain():
    own_ship = make_npc_ship(frozen=True, modifiers=create_modifiers(**AUTO_SHOT_STATS))
    rules = load_feature_rules("shot", chain_range_share=0.25)
    battle = create_extended_battle(rules, own_ship, make_target_ship(y_m=-600))
    battle.run(seconds=5)
    assert get_ship(battle).starboard.shot == "round"


@pytest.mark.parametrize(("fallen_masts", "shot"), [([2], "chain"), ([0, 1], "round")])
def test_captain_does_not_load_chain_against_crippled_enemy(fallen_masts, shot):
    own_ship = make_npc_ship(frozen=True, modifiers=create_modifiers(**AUTO_SHOT_STATS))
    battle = create_extended_battle(load_feature_rules("masts", "shot"), own_ship, make_target_ship(y_m=-600))
    rig = battle._engine.ships["rig"]
    rig["damaged"][1], rig["masts"]["spars"]["damage"][1, fallen_masts, LOWER] = True, 1
    battle.run(seconds=20)
    assert get_ship(battle).starboard.shot == shot


@pytest.mark.parametrize(("sail", "shot"), [("full", "chain"), ("topsails", "round")])
def test_captain_loads_chain_against_fleeing_enemy(sail, shot):
    own_ship = make_npc_ship(frozen=True, modifiers=create_modifiers(**AUTO_SHOT_STATS))
    battle = create_extended_battle(
        load_feature_rules("shot"), own_ship, make_target_ship(x_m=250, sail=sail)
    )
    battle.run(seconds=60)
    assert get_ship(battle).starboard.shot == shot


@pytest.mark.parametrize(("enemy", "expect_boarding"), [("brig", True), ("seventy-four", False)])
def test_captain_boards_only_weaker_enemy(enemy, expect_boarding):
    boarding_modifiers = create_modifiers(
        board_odds=1.1, board_lengths=10, board_speed_share=1, board_run_s=90
    )
    battle = create_extended_battle(
        load_feature_rules("boarding"),
        make_npc_ship(heading_deg=180, modifiers=boarding_modifiers),
        make_target_ship(enemy, y_m=-250),
    )
    assert (
        any(snapshot.ships[0].boarding.ordered for snapshot in iter_snapshots(battle, 10)) == expect_boarding
    )


@pytest.mark.parametrize(("wind_kn", "sail"), [(25, "full"), (35, "topsails")])
def test_captain_shortens_sail_above_wind_limit(wind_kn, sail):
    rules = load_feature_rules(carry_kn=30, carry_away_s=50)
    battle = create_extended_battle(rules, make_npc_ship(), make_target_ship(x_m=5000), wind_kn=wind_kn)
    battle.run(seconds=200)
    assert (get_ship(battle).sail, get_ship(battle).canvas_standing) == (sail, 1)


@pytest.mark.parametrize(("x_m", "y_m", "expected"), [(5000, 0, True), (0, -5000, False)])
def test_captain_sets_staysails_reaching_but_not_running(x_m, y_m, expected):
    battle = create_extended_battle(
        load_feature_rules(staysails_share=0.2), make_npc_ship(), make_target_ship(x_m=x_m, y_m=y_m)
    )
    battle.run(seconds=120)
    assert get_ship(battle).staysails_ordered == expected
