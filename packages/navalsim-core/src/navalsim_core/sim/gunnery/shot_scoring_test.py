import pytest

from navalsim_core import FireNow, GunOrder, Modifier
from navalsim_core.testing.battles import (
    NEVER_STRIKES,
    create_extended_battle,
    get_events,
    get_ship,
    load_feature_rules,
    make_ship,
    run_until,
)

RULES = load_feature_rules(least_chance=0.1, good_chance=0.6)


def simulate_fire_at_will(*enemies, rules=RULES, seconds=85):
    battle = create_extended_battle(
        rules, make_ship(frozen=True, modifiers=[Modifier("reload_s", multiply=2.5)]), *enemies
    )
    battle.command(0, GunOrder("starboard", "fire-at-will"))
    battle.run(seconds=seconds)
    return battle


def create_enemy(range_m, ship_class="frigate", **options):
    return make_ship(
        ship_class, "cabal", y_m=-range_m, modifiers=NEVER_STRIKES, **{"frozen": True, **options}
    )


def test_low_probability_shot_is_held_with_poor_shot_status():
    assert get_ship(simulate_fire_at_will(create_enemy(1300), rules=load_feature_rules())).tally.shots > 0
    own_ship = get_ship(simulate_fire_at_will(create_enemy(1300)))
    assert (own_ship.tally.shots, own_ship.starboard.status) == (0, "poor-shot")


def test_gun_fires_medium_probability_shot_at_constant_range():
    assert (
        get_ship(simulate_fire_at_will(create_enemy(400))).tally.shots
        >= get_ship(simulate_fire_at_will(create_enemy(400))).starboard.guns / 2
    )


def test_gun_holds_fire_while_target_closes_fast():
    def measure_opening_range_m(rules):
        battle = simulate_fire_at_will(
            create_enemy(-1100, heading_deg=180, frozen=False, sail="full"), rules=rules, seconds=0
        )
        battle.command(0, GunOrder("port", "fire-at-will"))
        run_until(battle, lambda snapshot: snapshot.ships[0].tally.shots, interval_s=1)
        return next(event.range_m for event in get_events(battle, "shot"))

    assert measure_opening_range_m(RULES) < 0.7 * measure_opening_range_m(
        load_feature_rules(least_chance=0.1)
    )


def test_gun_prefers_higher_probability_to_nearer_target():
    targets = create_enemy(400, "cutter", x_m=-60), create_enemy(450, "first-rate", x_m=60)
    assert {
        event.other
        for event in get_events(simulate_fire_at_will(*targets, rules=load_feature_rules()), "shot")
    } == {1}
    assert {event.other for event in get_events(simulate_fire_at_will(*targets), "shot")} == {2}


def count_forced_shots(order, *others):
    """Return the shots fired within a step of `FireNow` by a loaded battery, and in the next two minutes."""
    battle = create_extended_battle(RULES, make_ship(frozen=True), *others)
    battle.command(0, GunOrder("starboard", "load"))
    battle.run(seconds=60)
    battle.command(0, GunOrder("starboard", order))
    battle.run(seconds=5)
    battle.command(0, FireNow("starboard"))
    battle.step()
    shot_count = get_ship(battle).tally.shots
    battle.run(seconds=120)
    return shot_count, get_ship(battle).tally.shots - shot_count


@pytest.mark.parametrize(
    ("order", "range_m"), [("fire-at-will", 1300), ("fire-at-will", 2500), ("load", 200)]
)
def test_fire_now_fires_every_loaded_gun_once(order, range_m):
    assert count_forced_shots(order, create_enemy(range_m)) == (23, 0)


@pytest.mark.parametrize(
    ("order", "others"),
    [
        ("stand-down", [create_enemy(200)]),
        ("load", [create_enemy(-200)]),
        ("load", [create_enemy(1300), make_ship("first-rate", y_m=-100, frozen=True)]),
    ],
)
def test_fire_now_needs_crew_and_clear_line_to_enemy(order, others):
    assert count_forced_shots(order, *others) == (0, 0)
