import math

import numpy as np
import pytest

from navalsim_core import GunOrder, Modifier, SetSail, load_rules
from navalsim_core.testing.battles import (
    NEVER_STRIKES,
    create_battle,
    get_events,
    get_ship,
    make_ship,
    run_until,
)

BEAM_ON, STERN_ON = 90, 180


def simulate_bombardment(
    target_class, heading_deg, range_m, *, attacker_class=None, seconds=110, target_options=None, **levers
):
    """Return a battle in which a ship has fired south at `target_class` across a gap of `range_m`."""
    attacker, defender = (load_rules().classes[key] for key in (attacker_class or target_class, target_class))
    offset_m = (
        range_m
        + attacker.beam_m / 2
        + (defender.length_m if heading_deg == STERN_ON else defender.beam_m) / 2
    )
    options = {
        "y_m": -offset_m,
        "heading_deg": heading_deg,
        "frozen": True,
        "modifiers": NEVER_STRIKES,
        **(target_options or {}),
    }
    battle = create_battle(
        make_ship(attacker.key, frozen=True, sail="none"),
        make_ship(target_class, "cabal", **options),
        **levers,
    )
    battle.command(0, GunOrder("starboard", "fire-at-will"))
    battle.run(seconds=seconds)
    return battle


def collect_hull_hits(*args, seeds=range(1), **options):
    return [
        hit
        for seed in seeds
        for hit in get_events(simulate_bombardment(*args, seed=seed, **options), "hull-hit")
    ]


def get_mean_casualties(hits):
    """Return the mean casualties of the `hits` that penetrated."""
    return np.mean([hit.casualties for hit in hits if hit.penetrated])


@pytest.mark.parametrize("ship_class", load_rules().classes)
def test_stern_rake_multiplies_casualties_by_length_to_beam_ratio(ship_class, sample):
    """Each battle has one broadside, so both cases hit a full crew."""
    options = {"seeds": range(sample(120, 600)), "seconds": 36}
    rake_casualties = get_mean_casualties(collect_hull_hits(ship_class, STERN_ON, 50, **options))
    beam_casualties = get_mean_casualties(collect_hull_hits(ship_class, BEAM_ON, 50, **options))
    particulars = load_rules().classes[ship_class]
    assert rake_casualties / beam_casualties >= 0.75 * particulars.length_m / particulars.beam_m


def test_only_heavy_shot_penetrates_at_long_range():
    battle = simulate_bombardment("seventy-four", BEAM_ON, 1200, dispersion=0)
    pounds = battle.snapshot().guns.pounds
    outcomes = {(pounds[hit.gun], hit.penetrated) for hit in get_events(battle, "hull-hit")}
    assert {(9, False), (32, True)} <= outcomes
    assert not {(9, True), (32, False)} & outcomes


def test_ball_at_shallow_angle_glances_with_few_casualties():
    shallow_hits = collect_hull_hits("first-rate", 172, 250, attacker_class="frigate", seeds=range(10))
    side_hits = [hit for hit in shallow_hits if abs(hit.across_m) > 7.89]
    assert len(side_hits) > 30
    assert not any(hit.penetrated for hit in side_hits)
    assert np.mean([hit.casualties for hit in side_hits]) < 0.1 * get_mean_casualties(shallow_hits)


def test_casualties_are_proportional_to_ball_diameter(sample):
    hits = collect_hull_hits(
        "first-rate", BEAM_ON, 50, attacker_class="seventy-four", seeds=range(sample(40, 200)), casualties=2
    )
    guns = load_rules().classes["seventy-four"].guns
    heavy, light = (
        get_mean_casualties([hit for hit in hits if guns[hit.gun].pounds == lb]) for lb in (32, 18)
    )
    assert heavy / light == pytest.approx((32 / 18) ** (1 / 3), rel=0.05)


def test_casualties_are_proportional_to_crew_density():
    half_crew_options = {"modifiers": [*NEVER_STRIKES, Modifier("complement", multiply=0.5)]}
    full_ship = get_mean_casualties(collect_hull_hits("first-rate", BEAM_ON, 50, seeds=range(10)))
    short_handed = get_mean_casualties(
        collect_hull_hits("first-rate", BEAM_ON, 50, seeds=range(10), target_options=half_crew_options)
    )
    assert full_ship / short_handed == pytest.approx(2, rel=0.15)


@pytest.mark.parametrize("range_m", np.linspace(30, 54, 7))
def test_balls_do_not_tunnel_through_cutter(range_m):
    """A ball flies 24 m in a step, and a cutter is 7 m wide."""
    tally = get_ship(
        simulate_bombardment("cutter", BEAM_ON, range_m, attacker_class="frigate", dispersion=0, seconds=40)
    ).tally
    assert tally.hull_hits == tally.shots > 15


def test_snapshot_marks_record_each_hit_position():
    battle = simulate_bombardment("frigate", BEAM_ON, 80)
    marks, target = battle.snapshot().marks, get_ship(battle, 1)
    assert len(marks) == get_ship(battle).tally.hull_hits + get_ship(battle).tally.rig_hits > 50
    assert marks.along_m == pytest.approx(marks.x_m - target.x_m)
    assert marks.across_m == pytest.approx(target.y_m - marks.y_m)
    assert np.median(marks.across_m) == pytest.approx(-target.beam_m / 2)
    assert marks.casualties.sum() == target.casualties


def test_stray_ball_causes_friendly_casualties():
    enemy = make_ship("cutter", "cabal", y_m=-200, frozen=True, sail="none", modifiers=NEVER_STRIKES)
    battle = create_battle(make_ship(frozen=True), enemy, make_ship("first-rate", y_m=-240, frozen=True))
    battle.command(0, GunOrder("starboard", "fire-at-will"))
    battle.run(seconds=200)
    assert get_ship(battle, 2).casualties > 0


def test_rig_hits_increase_with_sail_level():
    holes = [
        get_ship(
            simulate_bombardment(
                "brig", BEAM_ON, 1000, attacker_class="first-rate", seconds=900, target_options={"sail": sail}
            ),
            1,
        ).sail_holes
        for sail in ("none", "topsails", "full")
    ]
    assert 0 == holes[0] < holes[1] < holes[2]


def test_rig_hits_reduce_drive_permanently():
    def measure_speed_and_drive(order):
        target = make_ship("frigate", "cabal", x_m=-500, y_m=-500, sail="full")
        battle = create_battle(make_ship("first-rate", frozen=True), target, casualties=0, rig_damage=5)
        battle.command(0, GunOrder("starboard", order))
        battle.run(seconds=400)
        damaged_drive = get_ship(battle, 1).drive
        for level in ("none", "full"):
            battle.command(1, SetSail(level))
            run_until(
                battle,
                lambda snapshot: snapshot.ships[1].canvas in (0, 2) and not snapshot.ships[1].aloft,
                interval_s=60,
            )
            battle.run(seconds=600)
        assert get_ship(battle, 1).drive == damaged_drive == battle.explain(1, "drive").effective
        return get_ship(battle, 1).speed_kn, damaged_drive

    (undamaged_kn, _), (damaged_kn, drive) = (
        measure_speed_and_drive("load"),
        measure_speed_and_drive("fire-at-will"),
    )
    assert drive < 0.95
    assert damaged_kn / undamaged_kn == pytest.approx(math.sqrt(drive), rel=0.1)
    assert damaged_kn < 0.98 * undamaged_kn


def test_hull_hits_do_not_affect_sailing():
    def simulate_hour(order):
        """Sail abreast under gun `order`, with casualties and rig damage off. Return hit count and target."""
        battle = create_battle(
            make_ship(), make_ship("frigate", "cabal", y_m=-80), casualties=0, rig_damage=0
        )
        battle.command(0, GunOrder("starboard", order))
        battle.run(seconds=3600)
        return get_ship(battle).tally.hull_hits, get_ship(battle, 1)

    (_, undamaged), (hit_count, damaged) = simulate_hour("load"), simulate_hour("fire-at-will")
    assert hit_count > 2000
    assert (damaged.x_m, damaged.speed_kn, damaged.struck) == (undamaged.x_m, undamaged.speed_kn, False)


def test_casualties_never_decrease():
    battle = simulate_bombardment("frigate", BEAM_ON, 50)
    battle.command(0, GunOrder("starboard", "stand-down"))
    battle.run(seconds=5)
    casualties = get_ship(battle, 1).casualties
    battle.run(seconds=3600)
    assert get_ship(battle, 1).casualties == casualties > 20


@pytest.mark.parametrize("ship_class", ["cutter", "first-rate"])
def test_hitboxes_match_class_dimensions(ship_class):
    battle = simulate_bombardment(
        ship_class, BEAM_ON, 250, attacker_class="first-rate", seconds=1500, dispersion=5, casualties=0
    )
    marks, particulars = battle.snapshot().marks, get_ship(battle, 1).particulars
    is_hull = marks.z_m <= particulars.side_height_m
    spans_m = [np.ptp(marks.along_m[is_hull]), -2 * marks.across_m[is_hull].min(), marks.z_m[is_hull].max()]
    sizes_m = [particulars.length_m, particulars.beam_m, particulars.side_height_m]
    assert spans_m == pytest.approx(sizes_m, rel=0.1)
    assert particulars.side_height_m < marks.z_m[~is_hull].max() <= particulars.mast_height_m


def test_brig_beats_seventy_four_per_gun_only_at_short_range():
    def measure_casualties_per_gun(ship_class, range_m):
        battles = [
            simulate_bombardment("seventy-four", BEAM_ON, range_m, attacker_class=ship_class, seed=seed)
            for seed in range(20)
        ]
        return np.mean(
            [get_ship(battle, 1).casualties / get_ship(battle).starboard.guns for battle in battles]
        )

    close, medium, far = (
        measure_casualties_per_gun("brig", distance_m)
        / measure_casualties_per_gun("seventy-four", distance_m)
        for distance_m in (50, 500, 1100)
    )
    assert close > 1.2 > 0.9 > medium > 0.1 > far
