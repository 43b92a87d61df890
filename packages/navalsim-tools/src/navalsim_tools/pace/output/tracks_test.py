from types import SimpleNamespace

import pytest
from matplotlib.figure import Figure
from matplotlib.patches import Wedge

from navalsim_core import Battle, GunOrder, Helm, Setup, ShipSetup, load_rules
from navalsim_tools.pace.execution.collector import MetricsCollector
from navalsim_tools.pace.execution.runner import MatchRunner
from navalsim_tools.pace.matches.match_spec import MatchSpec
from navalsim_tools.pace.output import tracks
from navalsim_tools.testing.pace import make_guess, make_result


def test_rake_tack_and_strike_each_have_marker():
    rules = load_rules(
        {"levers": {"time_scales": {"reload": make_guess(0.1)}, "hit_effect": {"casualties": make_guess(4)}}}
    )
    ships = [
        ShipSetup(
            "first-rate", "crown", commander="player", x_m=0, y_m=70, heading_deg=90, speed_kn=0, sail="none"
        ),
        ShipSetup(
            "brig", "cabal", commander="player", x_m=0, y_m=0, heading_deg=180, speed_kn=0, sail="none"
        ),
        ShipSetup("cutter", "crown", commander="player", x_m=900, y_m=0, heading_deg=60, sail="full"),
    ]
    battle = Battle(Setup(ships), rules)
    battle.command(0, GunOrder("starboard", "fire-at-will"))
    battle.command(2, Helm(-1))
    collector = MetricsCollector(battle, 10)
    while not battle.decided and battle.time_s < 600:
        battle.run(10)
        collector.add_snapshot(battle.snapshot())

    figure = Figure()
    tracks.draw_tracks(
        figure, SimpleNamespace(battle=battle, collector=collector, result=make_result(parallel_s=None))
    )
    markers = [line.get_marker() for line in figure.axes[0].lines]
    assert {"*", "^"} <= {marker for marker in markers if isinstance(marker, str)}
    assert sum(not isinstance(marker, str) for marker in markers) == 1


def test_wind_wedge_spans_range_of_wind_directions():
    steady = dict.fromkeys(("long_swing_deg", "short_swing_deg"), make_guess(0))
    rules = load_rules(
        {"world": {"stats": steady | {"veer_deg": make_guess(30), "rise_s": make_guess(60)}}},
        ruleset="extended",
    )
    figure = Figure()
    spec = MatchSpec("lines-rising", "brig", "brig", 1, query="rules=extended&from=350")
    tracks.draw_tracks(figure, MatchRunner(rules).run_match(spec))
    [wedge] = (patch for patch in figure.axes[0].patches if isinstance(patch, Wedge))
    assert [(90 - angle_deg) % 360 for angle_deg in (wedge.theta2, wedge.theta1)] == pytest.approx([350, 20])
