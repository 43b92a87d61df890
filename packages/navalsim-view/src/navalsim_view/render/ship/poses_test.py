import numpy as np

from navalsim_core import Battle, Setup
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.render.ship.poses import compute_damage_levels


def test_damage_levels_rise_continuously_during_duel():
    battle = Battle(Setup.from_link("navalsim://battle?crown=cutter&cabal=cutter&seed=1"))
    while not len(battle.snapshot().marks):
        battle.run(seconds=1)
    rows = []
    while not rows or not any(levels[4] == 1 for levels in rows[-1]):
        assert battle.time_s < 1800
        battle.run(seconds=0.1)
        rows.append(compute_damage_levels(InterpolatedState.from_snapshot(battle.snapshot())))
    holes, rig_wear, hull_wear, _, abandoned = np.transpose(rows)
    assert holes.max() > 1
    assert hull_wear.max() > 0.8
    assert np.abs(np.diff(holes)).max() < 0.5
    assert np.abs(np.diff([rig_wear, hull_wear, abandoned])).max() < 0.05
