import pytest

from navalsim_core import Battle, Board, Conditions, Setup, ShipSetup


def create_battle(*enemy_offsets_m):
    """Return a battle of a stationary player's brig, an ally, and an enemy at each offset abeam."""
    placements = [("crown", 0), ("crown", -2000), *(("cabal", y_m) for y_m in enemy_offsets_m)]
    ships = [
        ShipSetup("brig", side, commander="player", x_m=0, y_m=y_m, heading_deg=90, speed_kn=0, sail="none")
        for side, y_m in placements
    ]
    return Battle(Setup(ships, ruleset="extended", conditions=Conditions(weather="steady")))


def test_ships_are_allies_within_a_side_and_enemies_across_sides():
    own_ship, ally, enemy = create_battle(500).snapshot().ships
    assert [own_ship.is_ally_of(ship) for ship in (ally, enemy)] == [True, False]
    assert [own_ship.is_enemy_of(ship) for ship in (ally, enemy)] == [False, True]


def test_grapple_candidates_are_enemies_in_order_of_range():
    candidates = create_battle(500, -300).snapshot().iter_grapple_candidates(0)
    assert [candidate.ship for candidate in candidates] == [3, 2]


@pytest.mark.parametrize(("offset_m", "expected"), [(15, True), (80, False)])
def test_grapple_candidate_limits_agree_with_simulation(offset_m, expected):
    battle = create_battle(offset_m)
    (candidate,) = battle.snapshot().iter_grapple_candidates(0)
    battle.command(0, Board(True))
    battle.run(seconds=2)
    grappled = battle.snapshot().ships[0].boarding.grappled_at_s is not None
    assert (candidate.gap_met and candidate.speed_met) == grappled == expected


def test_side_is_defeated_once_no_ship_is_active():
    battle = Battle(Setup.from_link("navalsim://battle?crown=frigate&cabal=brig&seed=1"))
    assert battle.snapshot().defeated_sides == ()
    while not battle.decided:
        battle.run(seconds=60)
        assert battle.time_s < 7200
    snapshot = battle.snapshot()
    assert snapshot.defeated_sides == tuple(ship.side for ship in snapshot.ships if not ship.active) != ()
