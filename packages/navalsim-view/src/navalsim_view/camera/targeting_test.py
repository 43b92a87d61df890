import pytest

from navalsim_core import Battle, GunOrder, Setup, ShipSetup
from navalsim_view.camera.targeting import select_target


def create_battle(*enemies, own="frigate"):
    """Create a battle with `own` heading east at the origin, and an enemy cutter at each (x, y)."""
    options = {"heading_deg": 90, "frozen": True}
    ships = [ShipSetup(own, "crown", commander="player", x_m=0, y_m=0, **options)]
    ships += [ShipSetup("cutter", "cabal", commander="none", x_m=x, y_m=y, **options) for x, y in enemies]
    return Battle(Setup(ships))


def test_target_is_nearest_enemy_until_loaded_guns_bear_on_another():
    battle = create_battle((200, 0), (0, -300), (0, 250))
    assert select_target(battle.snapshot(), 0) == 1
    battle.command(0, GunOrder("starboard", "load"))
    battle.run(seconds=120)
    assert select_target(battle.snapshot(), 0, previous=1) == 2


def test_previous_target_is_kept_at_similar_range():
    snapshot = create_battle((300, 0), (-290, 0)).snapshot()
    assert [select_target(snapshot, 0, previous) for previous in (None, 1, 2)] == [2, 1, 2]


@pytest.mark.parametrize(("others", "expected"), [([(3000, 0)], 2), ([], 1)])
def test_struck_target_is_held_briefly_then_replaced(others, expected):
    battle = create_battle((0, -50), *others, own="first-rate")
    battle.command(0, GunOrder("starboard", "fire-at-will"))
    while not battle.snapshot().ships[1].struck:
        battle.run(seconds=1)
    assert select_target(battle.snapshot(), 0, previous=1) == 1
    battle.run(seconds=10)
    assert select_target(battle.snapshot(), 0, previous=1) == expected
