from pathlib import Path

import pytest

from navalsim_core import Battle, GunOrder, SetSail, Setup, ShipSetup, load_rules
from navalsim_core.testing.battles import (
    CLASSES,
    NEVER_STRIKES,
    create_extended_battle,
    get_events,
    get_ship,
    load_feature_rules,
    make_ship,
    run_until,
)
from navalsim_core.testing.damage import damage_mast, fell_masts

RULES = load_feature_rules("masts")
RELEASED_DATA_DIRECTORY = Path(__file__).parents[6] / "checks" / "released" / "0.1" / "data"


def get_mast(battle, name):
    return next(mast for mast in get_ship(battle).masts if mast.name == name)


def create_battle_under_fire(rules, ship_class="frigate", **options):
    target = make_ship(ship_class, frozen=True, modifiers=NEVER_STRIKES, **options)
    battle = create_extended_battle(rules, target, make_ship(side="cabal", y_m=-250, frozen=True))
    battle.command(1, GunOrder("port", "fire-at-will"))
    return battle


@pytest.mark.parametrize("ship_class", CLASSES)
def test_mast_plan_accounts_for_all_canvas(ship_class):
    intact = get_ship(create_extended_battle(RULES, make_ship(ship_class)))
    plan = intact.particulars.mast_plan
    assert [mast.name for mast in intact.masts] == [mast.name for mast in plan]
    assert len(plan) == intact.particulars.masts
    assert sum(mast.canvas for mast in plan) == pytest.approx(1)
    assert max(mast.truck_m for mast in plan) == pytest.approx(intact.particulars.mast_height_m)
    assert {mast.standing for mast in intact.masts} == {1}


def test_canvas_is_split_between_topmast_and_lower_mast():
    battle = create_extended_battle(RULES, make_ship())
    plan = get_ship(battle).particulars.mast_plan[1]
    fell_masts(battle, "main", topmast=True)
    assert 0.3 < get_mast(battle, "main").standing < 0.7
    assert get_ship(battle).canvas_standing == pytest.approx(1 - plan.canvas * plan.topmast_canvas)
    assert not get_ship(battle).dismasted
    fell_masts(battle, "main")
    assert 0 < get_mast(battle, "main").standing < 0.1
    assert get_ship(battle).canvas_standing == pytest.approx(1 - plan.canvas)
    assert get_ship(battle).dismasted
    falls = get_events(battle, "mast-down")
    assert [(event.ship, event.mast, event.z_m) for event in falls] == [
        (0, 1, plan.cap_m),
        (0, 1, plan.stump_m),
    ]


def test_damaged_spar_stands_under_topsails_and_falls_under_full_sail():
    battle = create_extended_battle(RULES, make_ship())
    damage_mast(battle, "fore", 0.8, topmast=True)
    battle.run(seconds=60)
    assert get_mast(battle, "fore").topmast.strained
    assert get_mast(battle, "fore").standing == 1
    battle.command(0, SetSail("full"))
    run_until(battle, lambda snapshot: snapshot.ships[0].masts[0].standing < 1, interval_s=0.5)
    assert 1 < get_ship(battle).canvas < 2


@pytest.mark.parametrize(("lost_mast", "turns_upwind"), [("fore", True), ("mizzen", False)])
@pytest.mark.parametrize("heading_deg", [100, 260])
def test_ship_turns_upwind_without_foremast_and_downwind_without_mizzen(lost_mast, turns_upwind, heading_deg):
    battle = create_extended_battle(RULES, make_ship(heading_deg=heading_deg, sail="full"))
    fell_masts(battle, lost_mast)
    battle.run(seconds=30)
    change_deg = abs(get_ship(battle).wind_angle_deg) - 100
    assert change_deg < -5 if turns_upwind else change_deg > 5


def test_speed_decreases_with_each_lost_mast():
    battle, speeds = create_extended_battle(RULES, make_ship(heading_deg=180, sail="full")), []
    for name in ("mizzen", "main", "fore"):
        speeds.append(get_ship(battle).speed_kn)
        fell_masts(battle, name)
        battle.run(seconds=200)
    assert speeds == sorted(speeds, reverse=True)
    assert get_ship(battle).speed_kn < 0.25 * speeds[0]


def test_most_masts_fall_to_leeward():
    sides = []
    for seed in range(40):
        fell_masts(battle := create_extended_battle(RULES, make_ship(heading_deg=90), seed=seed), "main")
        sides.append(get_mast(battle, "main").lower.fell_to)
    assert 25 < sides.count("starboard") < 40


def test_falling_mast_damages_neighbours_and_costs_men_and_morale():
    battle = create_extended_battle(
        load_feature_rules("masts", stay_loss=0.1, fall_casualties=0.1, mast_shock=0.5), make_ship()
    )
    fell_masts(battle, "fore")
    after = get_ship(battle)
    assert [mast.topmast.soundness for mast in after.masts] == pytest.approx([0, 0.9, 1])
    assert after.casualties == get_events(battle, "mast-down")[0].casualties > 10
    assert after.morale == pytest.approx(1 - 0.5 * 0.4 - after.casualties / (0.33 * after.complement))


def test_furled_ship_takes_mast_damage_but_no_sail_holes():
    battle = create_battle_under_fire(load_feature_rules("masts", aim_height_share=3), sail="none")
    run_until(battle, lambda snapshot: snapshot.ships[0].dismasted, timeout_s=3000, interval_s=5)
    assert get_ship(battle).sail_holes == 0
    assert all(event.mast is not None for event in get_events(battle, "rig-hit"))


def test_fallen_masts_take_no_rig_hits():
    battle = create_battle_under_fire(load_feature_rules("masts", aim_height_share=3))
    fell_masts(battle, "fore", "main", "mizzen")
    battle.run(seconds=200)
    assert get_ship(battle, 1).tally.shots > 50
    assert get_ship(battle, 1).tally.rig_hits == 0


def test_rigging_damage_alone_drops_topmast_first():
    battle = create_battle_under_fire(
        load_feature_rules("masts", mast_frailty=1e-6, rigging_frailty=0.3, aim_height_share=3)
    )
    run_until(battle, lambda snapshot: snapshot.ships[0].canvas_standing < 1, interval_s=0.5)
    assert not get_ship(battle).dismasted


@pytest.mark.filterwarnings("ignore:.*is retired")
def test_sloop_from_released_data_can_lose_masts():
    rules, fall_count = load_rules(RELEASED_DATA_DIRECTORY), 0
    for seed in range(12):
        ships = [ShipSetup("sloop", side) for side in ("crown", "cabal")]
        battle = Battle(Setup(ships, seed, ruleset="extended"), rules)
        battle.run(seconds=1800, until_decided=True)
        fall_count += any(sloop.canvas_standing < 1 for sloop in battle.snapshot().ships)
    assert fall_count
