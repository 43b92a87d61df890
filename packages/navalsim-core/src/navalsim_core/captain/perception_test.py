from navalsim_core import Modifier
from navalsim_core.testing.battles import NEVER_STRIKES, create_battle, get_ship, make_ship, run_until
from navalsim_core.testing.captains import iter_snapshots, make_npc_ship, make_target_ship


def test_captain_targets_nearest_enemy():
    battle = create_battle(
        make_npc_ship(),
        make_target_ship(x_m=900),
        make_target_ship(x_m=-600),
        make_target_ship(side="crown", y_m=300),
    )
    battle.run(seconds=2)
    assert get_ship(battle).target == 2


def record_targets(first_m, passing_m):
    """Return the target every 10 s, with one enemy at `first_m` while another passes at `passing_m`."""
    passing_enemy = make_ship(side="cabal", x_m=-1.2 * first_m, y_m=passing_m, modifiers=NEVER_STRIKES)
    battle = create_battle(
        make_npc_ship(frozen=True), make_target_ship(y_m=-first_m, modifiers=NEVER_STRIKES), passing_enemy
    )
    return [snapshot.ships[0].target for snapshot in iter_snapshots(battle, 240, interval_s=10)]


def test_captain_keeps_target_when_other_is_slightly_nearer():
    assert set(record_targets(500, 500)) == {1}


def test_captain_switches_to_much_nearer_enemy():
    targets = record_targets(500, 200)
    assert targets[0] == 1
    assert 2 in targets


def test_captain_switches_target_after_strike():
    low_morale = [Modifier("breaking_loss", multiply=0.02)]
    battle = create_battle(
        make_npc_ship(frozen=True),
        make_target_ship(y_m=-100, modifiers=low_morale),
        make_target_ship(x_m=2000),
    )
    run_until(battle, lambda snapshot: snapshot.ships[1].struck, interval_s=1)
    battle.run(seconds=3)
    assert get_ship(battle).target == 2


def test_captain_prefers_enemy_engaged_by_exactly_one_friend():
    def get_target(friend_count):
        friends = [
            make_target_ship(side="crown", x_m=-900, y_m=150 * sign) for sign in (1, -1)[:friend_count]
        ]
        battle = create_battle(
            make_npc_ship(), make_target_ship(x_m=800), make_target_ship(x_m=-900), *friends
        )
        battle.run(seconds=2)
        return get_ship(battle).target

    assert [get_target(friend_count) for friend_count in range(3)] == [1, 2, 1]
