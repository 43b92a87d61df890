import numpy as np
import pytest

from navalsim_core import SIDES, Board
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.effects.boarding import create_grapnel_lines, create_small_arms_effects
from navalsim_view.render.ship.crew.boarders import create_party, create_prize_crew
from navalsim_view.render.ship.crew.slots import CrewSlots
from navalsim_view.render.ship.flags import ensigns
from navalsim_view.render.ship.model.model import Model
from navalsim_view.testing.grappling import create_boarding_battle, run_until


def get_positions(state, ship_index):
    return create_party(state, ship_index)[0]["deck"][:, :3].astype(float)


def is_aboard(state, crew_index, hull_index):
    """Return a mask of the figures of ship `crew_index` that are over the hull of ship `hull_index`."""
    world = (
        np.c_[get_positions(state, crew_index), np.ones(len(get_positions(state, crew_index)))]
        @ state.matrices[crew_index].T
    )
    x, y, _, _ = np.linalg.solve(state.matrices[hull_index], world.T)
    return (abs(x) < state.sizes_m[hull_index, 1] / 2) & (abs(y) < state.sizes_m[hull_index, 0] / 2)


@pytest.mark.parametrize(
    "options",
    [{}, {"heading_deg": 180, "ahead_m": 12}, {"attacker": "brig"}, {"defender": "cutter"}],
    ids=str,
)
def test_boarders_gather_on_own_deck_then_cross_to_enemy_deck(options):
    battle = create_boarding_battle(**options)
    gathered = run_until(battle, lambda own, _: own.boarding.gain > 0)
    assert is_aboard(gathered, 0, 0).mean() > 0.7
    assert is_aboard(gathered, 1, 1).all()
    winning = run_until(battle, lambda own, _: own.boarding.gain > 0.7)
    assert len(get_positions(winning, 0)) > 10
    assert is_aboard(winning, 0, 1).all()
    assert is_aboard(winning, 1, 1).all()
    assert len(create_small_arms_effects(winning)) > 4


@pytest.mark.parametrize("recalled", [False, True])
def test_boarders_move_continuously_and_return_to_own_ship(recalled):
    battle = create_boarding_battle()
    previous, steps_m = run_until(battle, lambda own, _: own.boarding.gain > 0.6), []
    battle.command(0, Board(not recalled))
    while 0 in previous.boardings and (previous.boardings[0].parted_s or 0) < 4.5:
        battle.step()
        state = InterpolatedState.from_snapshot(battle.snapshot())
        steps_m.append(
            np.linalg.norm(get_positions(state, 0)[:40] - get_positions(previous, 0)[:40], axis=1).max()
        )
        previous = state
    assert bool(previous.snapshot.ships[1].prize_of) != recalled
    assert 0.1 < max(steps_m) < 0.8
    assert is_aboard(previous, 0, 0).all()
    battle.run(seconds=5)
    assert not InterpolatedState.from_snapshot(battle.snapshot()).boardings


def test_grapnel_lines_run_from_rail_to_rail():
    battle = create_boarding_battle()
    state = run_until(battle, lambda own, _: own.boarding.gain > 0)
    lines = create_grapnel_lines(state)
    assert len(lines) == 6
    for index, ends in enumerate((lines[:, :3], lines[:, 4:7])):
        x, _, z, _ = np.linalg.solve(state.matrices[index], np.c_[ends, np.ones(6)].T)
        assert (-1) ** index * x == pytest.approx(0.42 * state.sizes_m[index, 1], abs=1.5)
        assert z == pytest.approx(state.sizes_m[index, 2], abs=1.3)


def test_prize_shows_captor_ensign_above_its_own_and_prize_crew():
    battle = create_boarding_battle()
    run_until(battle, lambda _, other: other.prize_of)
    battle.run(seconds=7)
    state = InterpolatedState.from_snapshot(battle.snapshot())
    prize = state.snapshot.ships[1]
    model = Model.from_class(prize.particulars)
    normal, jury = ensigns.pack_halyards(model.flags), ensigns.pack_halyards((model.jury_ensign,))
    halyards, colours = ensigns.pack_ship_flags(state, 1, normal, jury)
    assert colours[[0, -1]].tolist() == [[SIDES.index("crown"), 1], [SIDES.index("cabal"), 1]]
    assert halyards["head"][0] - halyards["head"][-1] == pytest.approx([0, 0, 1.1 * normal["size"][0, 0]])
    men, _ = create_prize_crew(CrewSlots.from_model(model), prize)
    assert 2 * len(men) == pytest.approx(prize.boarding.prize_crew, abs=1)
    assert set(men["aloft"][:, 0]) == {SIDES.index("crown")}
