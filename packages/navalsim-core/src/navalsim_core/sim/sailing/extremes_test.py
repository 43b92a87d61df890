"""Motion stays bounded when stats are at the limits of their ranges."""

import math
import random

from navalsim_core import Helm, Modifier, load_rules
from navalsim_core.sim.stats.declaration import get_stats
from navalsim_core.sim.stats.handling import HandlingStats
from navalsim_core.testing.battles import command_all, create_solo_battle, create_spaced_battle, get_ship

STATS = load_rules().stats


def create_stat_overrides(**values):
    baseline = create_solo_battle("first-rate")
    clamped = {
        name: min(max(value, STATS[name].low + 1e-6), STATS[name].high - 1e-6)
        for name, value in values.items()
    }
    return [
        Modifier(name, add=value - baseline.explain(0, name).effective) for name, value in clamped.items()
    ]


def test_near_massless_hull_does_not_overshoot_steady_speed():
    modifiers = create_stat_overrides(
        burthen_tons=5, drive=4, hull_resistance=100, creep_resistance=0, length_ft=400, beam_ft=100
    )
    battle = create_solo_battle("first-rate", modifiers=modifiers, sail="full", speed_kn=0, heading_deg=150)
    for _ in range(200):
        battle.step()
        assert get_ship(battle).speed_kn < 2.1 * get_ship(battle).particulars.best_speed_kn
    assert get_ship(battle).speed_kn > get_ship(battle).particulars.best_speed_kn


def test_extreme_stats_keep_speed_and_turn_rate_bounded(sample):
    rng, names = random.Random(1), [*get_stats(HandlingStats), "length_ft", "beam_ft", "burthen_tons"]
    for _ in range(sample(8, 200)):
        extremes = {name: rng.choice([STATS[name].low, STATS[name].high]) for name in names}
        headings = [{"heading_deg": end} for end in (20, 90, 180)]
        battle = create_spaced_battle(
            "first-rate",
            headings,
            sail="full",
            modifiers=create_stat_overrides(**extremes | {"burthen_tons": 5}),
        )
        command_all(battle, Helm(rng.choice([-1, 0, 1])))
        before = battle.snapshot().ships
        battle.run(seconds=20)
        for start, heading_deg in zip(before, battle.snapshot().ships, strict=True):
            assert math.hypot(heading_deg.x_m - start.x_m, heading_deg.y_m - start.y_m) < 20 * 46
            assert abs(heading_deg.turn_deg_s) <= 360
