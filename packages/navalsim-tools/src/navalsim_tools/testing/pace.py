"""Shared test support for the pace tool."""

import json
from pathlib import Path

from click.testing import CliRunner

from navalsim_core import load_rules
from navalsim_tools.pace.cli import main
from navalsim_tools.pace.execution.match_result import RANGE_BINS_M, MatchResult

EXAMPLE_CAPTAIN = Path(__file__).parents[5] / "examples" / "own_captain.py"

QUICK_OPTIONS = ("--scenarios", "close", "--pairs", "frigate:cutter", "--seeds", "2", "--jobs", "1")
"""Command-line options for a run of two short matches."""


def run_pace(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def write_data(directory, name, **fields):
    path = directory / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"format": 1, **fields}), encoding="utf-8")
    return directory


def make_guess(number):
    return {"base": number, "mark": "tuning guess"}


def get_captain_stat_names(count=2):
    """Return the names of the first `count` captain stats."""
    return list(load_rules().data()["captain"]["stats"])[:count]


def make_result(seed=0, **fields):
    """Return a fake `MatchResult` with default values, overridden by `fields`."""
    defaults = {
        "scenario": "standard",
        "crown": "brig",
        "cabal": "brig",
        "challenger": None,
        "heavier": None,
        "first_shot_s": 60,
        "duration_s": 300,
        "struck": "cabal",
        "longest_lull_s": 20,
        "broadsides": {"crown": 5, "cabal": 5},
        "losses": {"crown": 0.2, "cabal": 0.3},
        "captained_s": 600,
        "digest": "",
        "drives": {"crown": 0.9, "cabal": 0.7},
        "captained_action_s": 480,
        **dict.fromkeys(("out_of_action_s", "opening_shots", "opening_hits", "masts_down", "topmasts_down")),
        **dict.fromkeys(("canvas_standing", "grapples", "melee_s", "ended_by_boarding", "carried_away")),
        **dict.fromkeys(("parallel_s", "casualties", "raked_casualties", "bare_poles_s"), 0),
        **dict.fromkeys(("tacks_begun", "tacks_made", "wears"), 0),
        **{f"{name}_by_range": [0] * len(RANGE_BINS_M) for name in ("shots", "hull_hits", "rig_hits")},
        **{f"{name}_touches": 0 for name in ("ally", "enemy", "wreck", "player")},
        **dict.fromkeys(("friendly_hits", "in_irons_s", "tacks", "target_changes"), 0),
    }
    return MatchResult(seed=seed, **defaults | fields)
