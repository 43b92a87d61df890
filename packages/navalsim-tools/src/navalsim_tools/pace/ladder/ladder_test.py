import shutil
from itertools import permutations
from pathlib import Path

import pytest

from navalsim_core import GRADES
from navalsim_tools import json_files
from navalsim_tools.pace.ladder.schedule import parse_captains
from navalsim_tools.pace.ladder.standings import Standings
from navalsim_tools.testing.pace import EXAMPLE_CAPTAIN, run_pace

SHORT_RUN_OPTIONS = ("--scenarios", "close", "--pairs", "brig:brig", "--seeds", 2)
EXAMPLE_SPEC = f"{EXAMPLE_CAPTAIN}:captain"


def test_ladder_plays_both_sides_and_is_independent_of_job_count(tmp_path):
    paths = [tmp_path / "one.json", tmp_path / "two.json"]
    for jobs, path in enumerate(paths, 1):
        result = run_pace(
            "ladder", EXAMPLE_SPEC, "easy", "Normal", *SHORT_RUN_OPTIONS, "--jobs", jobs, "--json", path
        )
    assert paths[0].read_bytes() == paths[1].read_bytes()
    assert ".py" not in paths[0].read_text()

    standings, labels = json_files.read_file(paths[0], Standings), ["own_captain:captain", "easy", "normal"]
    played = [(match.crown, match.cabal, match.seed) for match in standings.fights]
    assert played == [(*sides, seed) for sides in permutations(labels, 2) for seed in range(2)]
    assert {match.pair for match in standings.fights if match.crown == "easy"} == {"brig@easy:brig"}
    assert [pairing.won + pairing.drawn + pairing.lost for pairing in standings.pairings] == [4, 4, 4]
    assert standings.ratings["normal"].value == 1000
    assert all(label in result.stdout for label in labels)


def test_same_named_captains_in_different_files_get_distinct_labels(tmp_path):
    idle_path, active_path = (tmp_path / directory / "mine.py" for directory in ("idle", "keen"))
    idle_path.parent.mkdir()
    active_path.parent.mkdir()
    idle_path.write_text("def captain(snapshot, ship):\n    return []\n")
    shutil.copy(EXAMPLE_CAPTAIN, active_path)
    path = tmp_path / "ladder.json"
    run_pace(
        "ladder",
        f"{idle_path}:captain",
        f"{active_path}:captain",
        "--no-grades",
        *SHORT_RUN_OPTIONS,
        "--jobs",
        1,
        "--json",
        path,
    )
    [pairing] = json_files.read_file(path, Standings).pairings
    assert (pairing.captain, pairing.opponent) == ("keen/mine:captain", "idle/mine:captain")
    assert pairing.won > pairing.lost == 0


def test_captains_with_conflicting_module_names_are_rejected(tmp_path):
    for directory in (tmp_path / "old", tmp_path / "new"):
        directory.mkdir()
        (directory / "my_tactics.py").write_text("def captain(snapshot, ship):\n    return []\n")
        (directory / "mine.py").write_text("from my_tactics import captain\n")
    result = run_pace("ladder", *(f"{tmp_path / name / 'mine.py'}:captain" for name in ("old", "new")))
    assert "cannot both be imported as my_tactics" in result.stderr


def test_all_grades_are_added_unless_one_is_named():
    assert list(parse_captains([EXAMPLE_SPEC], with_grades=True)) == ["own_captain:captain", *GRADES]
    assert list(parse_captains([EXAMPLE_SPEC, "hard"], with_grades=True)) == ["own_captain:captain", "hard"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["hard", "HARD"], "two or more different captains"),
        (["hrad"], "did you mean hard?"),
        (["mine.py"], "FILE.py:NAME"),
        (["gone.py:captain"], "gone.py"),
        (["--scenarios", "skilled"], "has its own challenger"),
        (["--pairs", "brig@hard:brig"], "leave grades out"),
        (["--seeds", 200_000], "use fewer --seeds"),
    ],
)
def test_invalid_arguments_print_one_line_and_write_no_file(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run_pace("ladder", *arguments, "--json", "ladder.json")
    [line] = result.stderr.splitlines()
    assert (result.exit_code, list(Path().iterdir())) == (1, [])
    assert message in line
