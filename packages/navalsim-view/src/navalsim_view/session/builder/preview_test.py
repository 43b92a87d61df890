from itertools import combinations

import pytest

from navalsim_core import load_rules
from navalsim_view.session.builder import preview


@pytest.mark.parametrize("class_pair", list(combinations(load_rules().classes, 2)), ids="+".join)
def test_any_two_classes_hold_formation_for_ten_minutes(class_pair):
    def measure_offset_m():
        first, second = battle.snapshot().ships
        return complex(second.x_m - first.x_m, second.y_m - first.y_m)

    battle = preview.start_preview(class_pair, load_rules()).battle
    initial_offset_m = measure_offset_m()
    battle.run(seconds=600)
    assert abs(measure_offset_m() - initial_offset_m) < 2
    assert all(ship.canvas == 2 and ship.speed_kn > 8 for ship in battle.snapshot().ships)
