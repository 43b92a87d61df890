import json
import math
from itertools import combinations

import pytest

from navalsim_core import Battle, Scene, Setup, load_rules
from navalsim_tools.pace.matches.lineups import normalize_lineup
from navalsim_tools.pace.matches.match_spec import MatchSpec
from navalsim_tools.pace.matches.scenarios import SCENARIOS
from navalsim_tools.testing.pace import run_pace

LINK = "navalsim://battle?crown=brig:hard&cabal=cutter,cutter:easy&seed=1"


@pytest.mark.parametrize(
    "text",
    ["2*brig+first-rate@hard", " Brig + brig@Normal + First Rate @ HARD", "2 × brig+1*first_rate@hard"],
)
def test_lineup_spellings_normalize_to_same_string(text):
    assert normalize_lineup(text, load_rules()) == "2*brig+first-rate@hard"


@pytest.mark.parametrize("scenario", [name for name, scenario in SCENARIOS.items() if scenario.squadrons])
def test_squadron_ships_start_over_one_length_apart(scenario):
    spec = MatchSpec(scenario, "3*first-rate+brig", "2*frigate", 0)
    ships = Battle(Setup(SCENARIOS[scenario].ships(spec, 0))).snapshot().ships
    crown = [ship.particulars.key for ship in ships if ship.side == "crown"]
    assert crown == (["first-rate"] * 3 + ["brig"]) * (2 if scenario == "fleet" else 1)
    assert all(math.dist((a.x_m, a.y_m), (b.x_m, b.y_m)) > a.length_m for a, b in combinations(ships, 2))


def test_link_match_has_same_digest_as_game_and_can_be_recorded(tmp_path):
    options = ("--link", LINK.replace("brig", "brig:player"), "--seeds", 1, "--first-seed", 1, "--jobs", 1)
    run_pace("run", *options, "--json", tmp_path / "report.json", "--html", tmp_path / "page.html")
    [match] = json.loads((tmp_path / "report.json").read_text())["fights"]
    assert (match["crown"], match["cabal"]) == ("brig@hard", "cutter+cutter@easy")
    battle = Battle(Setup.from_link(LINK))
    battle.run(match["duration_s"])
    assert battle.digest() == match["digest"]

    run_pace("record", "standard", "brig@hard:cutter+cutter@easy", 1, "-o", tmp_path / "fight.json")
    assert Scene.load(tmp_path / "fight.json").setup == battle.setup


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--pairs 9*brig:brig", "give a side 1 to 8"),
        ("--pairs 0*brig:brig", "give a side 1 to 8"),
        ("--pairs brig+:brig", "unknown class ''"),
        ("--pairs brig@hrad:brig", "did you mean hard?"),
        ("--pairs 2*brig:brig --scenarios chased", "chased takes one class a side"),
        ("--link frigate", "is not a battle link"),
    ],
)
def test_invalid_pair_or_link_prints_one_line_error(options, message):
    result = run_pace("run", *options.split())
    assert (result.exit_code, result.output.count("\n")) == (1, 1)
    assert message in result.output
