"""Chase guns: shifting, arcs, loading, shot and aim."""

import functools

import pytest

from navalsim_core import Battle, ChaseOrder, GunOrder, Modifier, NavalsimError, load_rules
from navalsim_core.testing.battles import (
    NEVER_STRIKES,
    create_extended_battle,
    create_solo_battle,
    get_events,
    get_ship,
    load_feature_rules,
    make_ship,
    run_until,
)


@functools.cache
def load_chaser_rules():
    return load_feature_rules("masts", "shot", "chasers")


def create_chase(x_m, y_m=0, *commands, others=(), modifiers=()):
    """Return a frozen frigate heading east, given `commands`, and an enemy at (`x_m`, `y_m`)."""
    enemy = make_ship(side="cabal", x_m=x_m, y_m=y_m, frozen=True, modifiers=NEVER_STRIKES)
    ship = make_ship(frozen=True, modifiers=modifiers)
    battle = create_extended_battle(load_chaser_rules(), ship, enemy, *others)
    for command in commands:
        battle.command(0, command)
    return battle


def fire_chasers(*arguments, **keywords):
    battle = create_chase(*arguments, **keywords)
    battle.run(seconds=115)
    return battle


def test_chase_guns_are_broadside_guns_and_change_no_count():
    launch, extended = load_rules().classes, load_rules(ruleset="extended").classes
    for key, ship_class in launch.items():
        assert ship_class.chase_ports == ()
        assert extended[key].guns == ship_class.guns
    for ship_class in extended.values():
        gun_indices = [port.gun for port in ship_class.chase_ports]
        assert len(set(gun_indices)) == len(gun_indices)
        assert {port.end for port in ship_class.chase_ports} == {"bow", "stern"}
        bow_guns = [ship_class.guns[port.gun] for port in ship_class.chase_ports if port.end == "bow"]
        assert {(gun.kind, gun.along_m > 0) for gun in bow_guns} == {("long", True)}


@pytest.mark.parametrize(("x_m", "end"), [(300, "bow"), (-300, "stern")])
def test_chasers_fire_from_the_ports_that_face_the_enemy(x_m, end):
    battle = fire_chasers(x_m, 0, ChaseOrder("at-rig"))
    ports = {port.gun: port for port in get_ship(battle).particulars.chase_ports if port.end == end}
    shots = get_events(battle, "shot")
    assert {shot.gun for shot in shots} == set(ports) == set(battle.snapshot().guns.shifted.nonzero()[0])
    for shot in shots:
        assert shot.from_chase_port
        assert (shot.x_m, shot.y_m) == pytest.approx((ports[shot.gun].along_m, -ports[shot.gun].across_m))
    assert getattr(get_ship(battle), f"{end}_chasers").status == "engaging"
    assert battle.snapshot().broadsides(0) == ()


@pytest.mark.parametrize(
    ("x_m", "y_m", "status"), [(300, 170, "not-bearing"), (0, 300, "in-broadside"), (2000, 0, "in-broadside")]
)
def test_chasers_hold_fire_outside_their_arc_and_range(x_m, y_m, status):
    ship = get_ship(fire_chasers(x_m, y_m, ChaseOrder("at-rig")))
    assert (ship.bow_chasers.status, ship.tally.shots) == (status, 0)


def test_ally_fouls_the_range():
    ship = get_ship(fire_chasers(400, 0, ChaseOrder("at-rig"), others=[make_ship(x_m=200, frozen=True)]))
    assert (ship.bow_chasers.status, ship.tally.shots) == ("fouled", 0)


@pytest.mark.parametrize(
    ("commands", "fires"),
    [
        ((), False),
        ((GunOrder("port", "load"),), False),
        ((GunOrder("port", "fire-at-will"),), True),
        ((GunOrder("port", "fire-at-will"), ChaseOrder("secure")), False),
    ],
)
def test_chasers_follow_the_batteries_until_given_their_own_order(commands, fires):
    assert (get_ship(fire_chasers(300, 0, *commands)).tally.shots > 0) == fires


@pytest.mark.parametrize(
    ("x_m", "order", "shot_kind", "hit_kind"),
    [
        (300, "at-rig", "round", "rig-hit"),
        (120, "at-rig", "chain", "rig-hit"),
        (120, "at-hull", "round", "hull-hit"),
    ],
)
def test_order_and_range_select_the_shot_and_the_aim(x_m, order, shot_kind, hit_kind):
    battle = fire_chasers(x_m, 0, ChaseOrder(order))
    shots = get_events(battle, "shot")
    assert {shot.shot_kind for shot in shots} == {shot_kind}
    assert len(get_events(battle, hit_kind)) > len(shots) / 2


def test_shifted_guns_are_missing_from_the_broadside_until_they_return():
    abeam = make_ship(side="cabal", y_m=100, frozen=True, modifiers=NEVER_STRIKES)
    battle = create_chase(300, 0, ChaseOrder("at-rig"), GunOrder("port", "fire-at-will"), others=[abeam])
    battle.run(seconds=60)

    def list_broadside_guns():
        return {shot.gun for shot in get_events(battle, "shot") if not shot.from_chase_port}

    gun_count = get_ship(battle).port.guns
    assert len(list_broadside_guns()) == gun_count - 1
    battle.command(0, ChaseOrder("secure"))
    assert run_until(battle, lambda snapshot: not snapshot.guns.shifted.any(), interval_s=1) > 5
    battle.run(seconds=40)
    assert len(list_broadside_guns()) == gun_count


def test_battery_counts_its_loaded_chase_guns():
    battle = create_chase(300, 0, ChaseOrder("at-rig"), GunOrder("port", "load"))
    for _ in range(90):
        battle.run(seconds=1)
        guns = battle.snapshot().guns
        for index, battery in enumerate(get_ship(battle).batteries):
            assert battery.loaded == (guns.load[(guns.ship == 0) & (guns.battery == index)] >= 1).sum()


def test_chasers_without_crews_do_not_load():
    all_hands = (
        Modifier("topsails_hands", add=1 - create_chase(300).explain(0, "topsails_hands").effective),
    )
    ship = get_ship(fire_chasers(300, 0, ChaseOrder("at-rig"), modifiers=all_hands))
    assert (ship.off_station, ship.bow_chasers.crew_fraction, ship.tally.shots) == (0, 0, 0)


def test_record_replays_chase_fire():
    battle = fire_chasers(300, 0, ChaseOrder("at-hull"))
    replay = Battle.replay(battle.record())
    replay.run(seconds=battle.time_s)
    assert replay.digest() == battle.digest()


def test_launch_rules_reject_a_chase_order():
    with pytest.raises(NavalsimError, match="ChaseOrder is not in the launch rules"):
        create_solo_battle().command(0, ChaseOrder("at-rig"))
