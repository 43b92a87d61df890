import pytest

from navalsim_core import Modifier
from navalsim_core.testing.battles import (
    NEVER_STRIKES,
    create_battle,
    get_events,
    get_ship,
    make_ship,
    run_until,
)
from navalsim_core.testing.captains import get_range_m, iter_snapshots, make_npc_ship, make_target_ship


def create_frozen_captain_battle(*others, **options):
    """Return a battle of `others` and a frozen NPC ship that heads east."""
    return create_battle(make_npc_ship(frozen=True, **options), *others)


@pytest.mark.parametrize(
    ("y_m", "engaged", "disengaged"), [(-150, "starboard", "port"), (150, "port", "starboard")]
)
def test_captain_mans_only_battery_that_bears(y_m, engaged, disengaged):
    battle = create_frozen_captain_battle(make_target_ship(y_m=y_m))
    battle.run(seconds=30)
    assert getattr(get_ship(battle), engaged).manned
    assert not getattr(get_ship(battle), disengaged).manned


def test_captain_fires_both_batteries_between_two_enemies():
    battle = create_frozen_captain_battle(make_target_ship(y_m=-150), make_target_ship(y_m=150))
    battle.run(seconds=90)
    assert {event.other for event in get_events(battle, "shot")} == {1, 2}


def test_captain_loads_early_and_opens_with_full_broadside():
    battle = create_battle(make_npc_ship(), make_ship(side="cabal", x_m=1100, heading_deg=270))
    run_until(battle, lambda snapshot: snapshot.ships[0].tally.shots, interval_s=1)
    battle.run(seconds=10)
    assert get_ship(battle).tally.shots >= get_ship(battle).port.guns


def measure_opening_range_m(grade):
    own_ship = make_npc_ship(frozen=True, grade=grade, modifiers=[Modifier("quarters_yd", add=1000)])
    battle = create_battle(
        own_ship, make_ship(side="cabal", x_m=-30, y_m=900, heading_deg=180), reload=0.35, dispersion=2.7
    )
    run_until(battle, lambda snapshot: snapshot.ships[0].tally.shots, interval_s=1)
    return get_range_m(*battle.snapshot().ships)


def test_higher_grades_hold_fire_for_closing_enemy():
    assert measure_opening_range_m("hard") < 0.7 * measure_opening_range_m("easy")
    assert measure_opening_range_m("normal") < measure_opening_range_m("easy")


def test_easy_captain_mans_both_batteries():
    battle = create_frozen_captain_battle(make_target_ship(y_m=-150), grade="easy")
    battle.run(seconds=30)
    assert get_ship(battle).port.manned
    assert get_ship(battle).starboard.manned


def test_captain_fires_at_enemy_at_constant_range():
    battle = create_frozen_captain_battle(make_target_ship(y_m=-400))
    battle.run(seconds=70)
    assert get_ship(battle).tally.shots > 0


def test_captain_holds_fire_at_extreme_range():
    battle = create_frozen_captain_battle(make_target_ship(y_m=-1500))
    battle.run(seconds=300)
    assert get_ship(battle).tally.shots == 0


@pytest.mark.parametrize("friend_y_m", [-80, -220], ids=["between", "just-beyond"])
def test_captain_holds_fire_while_friend_is_in_line_of_fire(friend_y_m):
    battle = create_frozen_captain_battle(make_target_ship(y_m=-150), make_ship(y_m=friend_y_m, frozen=True))
    battle.run(seconds=200)
    assert get_ship(battle).tally.shots == 0


def test_captain_fires_after_friend_leaves_line_of_fire():
    battle = create_frozen_captain_battle(
        make_target_ship(y_m=-200, modifiers=NEVER_STRIKES), make_ship(x_m=-200, y_m=-70)
    )
    final_snapshot = list(iter_snapshots(battle, 200, interval_s=100))[-1]
    assert final_snapshot.ships[0].tally.hull_hits > 0
    assert get_range_m(final_snapshot.ships[0], final_snapshot.ships[2]) > 300
    assert (final_snapshot.ships[2].casualties, final_snapshot.ships[2].sail_holes) == (0, 0)
