import numpy as np
import pytest

from navalsim_core import GunOrder, Helm, Modifier
from navalsim_core.testing.battles import (
    NEVER_STRIKES,
    create_battle,
    get_events,
    get_ship,
    make_ship,
    run_subprocess,
    run_until,
)

FIRE = GunOrder("starboard", "fire-at-will")


def create_passing_battle():
    """Return a battle with a loaded frigate about to pass a cutter that lies end-on to starboard."""
    target = make_ship(
        "cutter", "cabal", x_m=400, y_m=-160, heading_deg=0, frozen=True, modifiers=NEVER_STRIKES
    )
    battle = create_battle(make_ship(), target)
    battle.command(0, FIRE)
    run_until(battle, lambda snapshot: snapshot.ships[0].starboard.loaded == 23, interval_s=1)
    assert get_ship(battle).starboard.status == "not-bearing"
    return battle


def test_guns_fire_in_order_from_bow_to_stern():
    battle = create_passing_battle()
    run_until(battle, lambda snapshot: snapshot.ships[0].tally.shots >= 23, interval_s=0.5)
    shots, guns = get_events(battle, "shot")[:23], get_ship(battle).particulars.guns
    assert shots[-1].time_s - shots[0].time_s > 4
    for kind in ("long", "carronade"):  # each kind has its own arc
        positions_m = [guns[shot.gun].along_m for shot in shots if guns[shot.gun].kind == kind]
        assert positions_m == sorted(positions_m, reverse=True)


def test_leaving_fire_at_will_mid_broadside_stops_remaining_guns():
    battle = create_passing_battle()
    run_until(battle, lambda snapshot: snapshot.ships[0].tally.shots >= 6)
    battle.command(0, GunOrder("starboard", "load"))
    shot_count = get_ship(battle).tally.shots
    battle.run(seconds=10)
    assert get_ship(battle).tally.shots == shot_count
    assert get_ship(battle).starboard.loaded == 23 - shot_count > 10


def test_fire_at_will_after_load_fires_all_bearing_guns_in_one_step():
    battle = create_passing_battle()
    battle.command(0, GunOrder("starboard", "load"))
    run_until(battle, lambda snapshot: snapshot.ships[0].x_m > 395)
    assert get_ship(battle).starboard.bearing == 23
    battle.command(0, FIRE)
    battle.run(seconds=1)
    assert len(get_events(battle, "shot")) == 23
    assert len({shot.time_s for shot in get_events(battle, "shot")}) == 1


def simulate_fire_at(*others, seconds=60, **levers):
    battle = create_battle(make_ship(frozen=True), *others, **levers)
    battle.command(0, FIRE)
    battle.run(seconds=seconds)
    return battle


def create_ship_abeam(range_m, side="cabal", ship_class="frigate", **options):
    return make_ship(ship_class, side, **{"y_m": -range_m, "frozen": True, **options})


def test_guns_target_nearest_enemy():
    battle = simulate_fire_at(create_ship_abeam(400), create_ship_abeam(150, x_m=30))
    assert {shot.other for shot in get_events(battle, "shot")} == {2}


def test_guns_do_not_target_struck_ship():
    battle = simulate_fire_at(create_ship_abeam(50), casualties=30)
    assert get_ship(battle, 1).struck
    battle.run(seconds=50)
    assert max(shot.time_s for shot in get_events(battle, "shot")) <= get_ship(battle, 1).struck_at_s
    assert get_ship(battle).starboard.loaded == 23


def test_guns_hold_fire_when_friend_fouls_range():
    battle = simulate_fire_at(create_ship_abeam(200), create_ship_abeam(100, "crown"))
    assert (get_ship(battle).tally.shots, get_ship(battle).starboard.status) == (0, "fouled")


def test_only_guns_fouled_by_friend_hold_fire():
    battle = simulate_fire_at(
        create_ship_abeam(300), create_ship_abeam(30, "crown", "cutter", x_m=16), seconds=40
    )
    guns = get_ship(battle).particulars.guns
    assert 5 < get_ship(battle).tally.shots < 23
    assert all(guns[shot.gun].along_m < 6 for shot in get_events(battle, "shot"))


def test_struck_hull_fouls_range():
    battle = simulate_fire_at(create_ship_abeam(50), create_ship_abeam(200), casualties=30, seconds=110)
    assert get_ship(battle, 1).struck
    assert get_ship(battle).starboard.status == "fouled"
    assert {shot.other for shot in get_events(battle, "shot")} == {1}


def test_only_long_guns_fire_beyond_carronade_range():
    battle = simulate_fire_at(create_ship_abeam(1200))
    guns, max_range_m = get_ship(battle).particulars.guns, battle.snapshot().guns.max_range_m
    assert {guns[shot.gun].kind for shot in get_events(battle, "shot")} == {"long"}
    assert all(shot.range_m <= max_range_m[shot.gun] for shot in get_events(battle, "shot"))


def test_no_gun_fires_beyond_its_range():
    battle = simulate_fire_at(create_ship_abeam(2000))
    assert (get_ship(battle).tally.shots, get_ship(battle).starboard.status) == (0, "out-of-range")


def test_hit_rate_decreases_with_range(sample):
    def measure_hit_rate(range_m):
        tallies = [
            get_ship(simulate_fire_at(create_ship_abeam(range_m), seconds=600, casualties=0, seed=seed)).tally
            for seed in seeds
        ]
        return sum(tally.hull_hits for tally in tallies) / sum(tally.shots for tally in tallies)

    seeds = range(sample(2, 20))
    hit_rates = [measure_hit_rate(range_m) for range_m in (50, 120, 200, 350, 600, 1000, 1500)]
    assert hit_rates[0] > 0.95 > 0.15 > hit_rates[-1] > 0
    assert (np.diff(hit_rates) < 0).all()


@pytest.mark.parametrize(("frozen", "expect_hits"), [(True, True), (False, False)])
def test_shots_miss_astern_of_fast_crossing_target(frozen, expect_hits):
    """Guns do not lead: with zero dispersion, they hit a stationary cutter and miss a moving one."""
    cutter = make_ship("cutter", "cabal", x_m=0 if frozen else -350, y_m=-1100, sail="full", frozen=frozen)
    battle = create_battle(make_ship("seventy-four", frozen=True), cutter, dispersion=0, casualties=0)
    battle.command(0, GunOrder("starboard", "load"))
    battle.command(1, Helm(0))
    battle.run(seconds=55)
    battle.command(0, FIRE)
    run_until(battle, lambda snapshot: snapshot.ships[0].tally.shots and not len(snapshot.balls))
    assert (get_ship(battle).tally.hull_hits > 30) if expect_hits else (get_ship(battle).tally.hull_hits == 0)
    assert all(
        splash.x_m < get_ship(battle, 1).x_m - 9 for splash in get_events(battle, "splash") if not expect_hits
    )


def test_target_selection_can_be_replaced():
    script = """
        from navalsim_core import GunOrder
        from navalsim_core.sim import enums
        from navalsim_core.sim.gunnery import firing, targeting
        from navalsim_core.testing.battles import get_events, make_ship, create_battle

        def select_if_carronade(ship, gun, candidates, candidate_count):
            if gun.pounds == 12:
                return targeting.select_nearest_target(ship, gun, candidates, candidate_count)
            return enums.NOT_BEARING, enums.NO_SHIP, 0.0, 0.0

        firing.select_nearest_target = select_if_carronade
        enemy = make_ship("cutter", "cabal", y_m=-80, frozen=True)
        battle = create_battle(make_ship("cutter", frozen=True), enemy, reload=0.01, crew_movement=0.001)
        battle.command(0, GunOrder("starboard", "fire-at-will"))
        battle.run(seconds=2.5)
        print(len(get_events(battle, "shot")), battle.snapshot().ships[0].starboard.loaded)
    """
    assert run_subprocess(script, NUMBA_DISABLE_JIT="1") == "5 1"


def test_modifier_affects_only_its_ship():
    fast_reload = [Modifier("reload_s", multiply=0.5, source="gunner")]
    battle = create_battle(
        make_ship(frozen=True, modifiers=fast_reload), create_ship_abeam(100), casualties=0
    )
    battle.command(0, FIRE)
    battle.command(1, GunOrder("port", "fire-at-will"))
    battle.run(seconds=1000)
    assert get_ship(battle, 0).tally.shots / get_ship(battle, 1).tally.shots == pytest.approx(2, rel=0.05)
    assert [modifier.source for modifier in battle.explain(1, "reload_s", gun=0).modifiers] == [
        "lever time_scales.reload"
    ]
