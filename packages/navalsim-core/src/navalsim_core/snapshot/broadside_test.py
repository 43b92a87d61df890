from collections import Counter

import pytest

from navalsim_core import Battle, GunOrder, NavalsimError, Setup
from navalsim_core.testing.battles import (
    NEVER_STRIKES,
    create_battle,
    get_events,
    get_ship,
    make_ship,
    run_until,
)

FIRE = GunOrder("starboard", "fire-at-will")


def make_enemy(**overrides):
    return make_ship(side="cabal", **{"y_m": -80, "frozen": True, "modifiers": NEVER_STRIKES, **overrides})


def fire_one_broadside(*others, **overrides):
    battle = create_battle(make_ship(**{"frozen": True, **overrides}), *others)
    battle.command(0, FIRE)
    run_until(
        battle,
        lambda snapshot: snapshot.ships[0].tally.shots >= 23 and not len(snapshot.balls),
        interval_s=0.5,
    )
    return battle


@pytest.fixture(scope="module")
def melee_snapshot():
    battle = Battle(Setup.from_link("navalsim://battle?crown=frigate,brig&cabal=frigate,brig&seed=3"))
    run_until(
        battle,
        lambda snapshot: sum(ship_state.tally.shots > 0 for ship_state in snapshot.ships) >= 3,
        interval_s=5,
    )
    return battle.snapshot()


def test_hits_and_splashes_reference_their_shot(melee_snapshot):
    shots = {event.shot: event for event in melee_snapshot.events if event.kind == "shot"}
    impacts = [event for event in melee_snapshot.events if event.kind in ("splash", "hull-hit", "rig-hit")]
    assert len(impacts) > 20
    assert sorted([*(event.shot for event in impacts), *melee_snapshot.balls.id.tolist()]) == sorted(shots)
    for impact in impacts:
        shot = shots[impact.shot]
        assert (impact.ship, impact.gun, impact.broadside) == (shot.ship, shot.gun, shot.broadside)


def test_contact_event_has_no_shot_id():
    battle = create_battle(make_ship(), make_ship(side="cabal", x_m=100, heading_deg=270))
    run_until(battle, lambda snapshot: snapshot.events, interval_s=1)
    assert [(event.kind, event.shot, event.broadside) for event in battle.snapshot().events] == [
        ("contact", None, None)
    ]


def test_broadside_totals_match_tally_and_casualties(melee_snapshot):
    for ship_state in melee_snapshot.ships:
        fired = [
            broadside
            for broadside in melee_snapshot.broadsides(ship_state.index)
            if broadside.ship == ship_state.index
        ]
        received = [
            broadside
            for broadside in melee_snapshot.broadsides(ship_state.index)
            if broadside.other == ship_state.index
        ]
        assert sum(broadside.shots for broadside in fired) == ship_state.tally.shots
        assert sum(broadside.misses for broadside in fired) == ship_state.tally.misses
        assert sum(broadside.hull_hits for broadside in fired) == ship_state.tally.hull_hits
        assert (
            sum(broadside.hits for broadside in fired)
            == ship_state.tally.hull_hits + ship_state.tally.rig_hits
        )
        assert sum(broadside.casualties for broadside in received) == ship_state.casualties


def test_staggered_fire_is_one_broadside_for_both_ships():
    snapshot = fire_one_broadside(make_enemy(x_m=500, y_m=-160), frozen=False).snapshot()
    (broadside,) = snapshot.broadsides(0)
    assert (broadside.ship, broadside.battery, broadside.other, broadside.shots) == (0, "starboard", 1, 23)
    assert snapshot.broadsides(1) == (broadside,)


def test_no_gun_fires_twice_in_a_broadside():
    battle = fire_one_broadside(make_enemy())
    battle.run(seconds=60)
    firings = Counter((event.broadside, event.gun) for event in get_events(battle, "shot"))
    assert len(firings) == get_ship(battle).tally.shots > 46


@pytest.mark.parametrize(
    ("heading_deg", "raked"), [(0, True), (180, True), (15, True), (50, False), (90, False)]
)
def test_broadside_along_keel_is_raked(heading_deg, raked):
    broadside = fire_one_broadside(make_enemy(y_m=-150, heading_deg=heading_deg)).snapshot().broadsides(0)[0]
    assert broadside.casualties
    assert broadside.raked == raked


def test_broadside_started_before_window_is_excluded():
    battle = fire_one_broadside(make_enemy(x_m=500, y_m=-160), frozen=False)
    age_s = battle.time_s - get_events(battle, "shot")[0].time_s
    assert len(battle.snapshot().broadsides(0, within_s=age_s + 0.01)) == 1
    assert battle.snapshot().broadsides(0, within_s=age_s - 0.01) == ()
    with pytest.raises(NavalsimError, match="within_s"):
        battle.snapshot().broadsides(0, within_s=500)


@pytest.mark.parametrize(
    ("heading_deg", "raking"), [(27, True), (207, True), (333, True), (33, False), (147, False)]
)
def test_a_hit_is_raking_within_30_degrees_of_the_keel(heading_deg, raking):
    hits = get_events(fire_one_broadside(make_enemy(y_m=-150, heading_deg=heading_deg)), "hull-hit")
    abeam_hits = [hit for hit in hits if abs(hit.bearing_deg - 180) < 2.5]
    assert {hit.raking for hit in abeam_hits} == {raking}
