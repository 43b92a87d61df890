import shutil

import pytest

from navalsim_core import Battle, Scene
from navalsim_tools.pace.results.report import read_report
from navalsim_tools.testing.pace import EXAMPLE_CAPTAIN, QUICK_OPTIONS, run_pace

FAILING_CAPTAIN = """\
class FakeCaptainError(Exception):
    pass


def captain(snapshot, ship):
    if ship == 1 and snapshot.time_s >= 3:
        raise FakeCaptainError("test failure")
"""


@pytest.fixture
def captain_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "mine.py"


def test_user_captain_plays_challenger_and_report_stores_only_label(captain_path, tmp_path):
    captain_path.write_text("def captain(snapshot, ship):\n    return []\n")
    outputs = ("--json", "pace.json", "--html", "pace.html", "--tracks", 1)
    result = run_pace("run", *QUICK_OPTIONS, "--captain", "mine.py:captain", *outputs)
    report = read_report(tmp_path / "pace.json")
    assert [match.challenger for match in report.fights] == ["crown", "cabal"]
    assert [[side for side, fired in match.broadsides.items() if fired] for match in report.fights] == [
        ["cabal"],
        ["crown"],
    ]
    assert (report.own_captain, report.targets) == ("mine:captain", [])
    page = (tmp_path / "pace.html").read_text(encoding="utf-8")
    assert all("The challenger is mine:captain" in text for text in (result.stdout, page))
    assert "mine.py" not in page + (tmp_path / "pace.json").read_text()

    (tmp_path / "trial").mkdir()
    assert "user captain cannot be re-simulated" in run_pace("compare", "pace.json", "trial").stderr


def test_record_replays_after_captain_file_is_deleted(captain_path, tmp_path):
    shutil.copy(EXAMPLE_CAPTAIN, captain_path)
    run_pace("run", *QUICK_OPTIONS, "--captain", "mine.py:captain", "--json", "pace.json")
    run_pace("record", "close", "frigate:cutter", 1, "--captain", "mine.py:captain", "-o", "fight.json")
    captain_path.unlink()
    scene = Scene.load("fight.json")
    battle = Battle.replay(scene)
    battle.run(scene.duration_s)
    assert battle.digest() == read_report(tmp_path / "pace.json").fights[1].digest
    assert "mine.py" not in (tmp_path / "fight.json").read_text()


def test_captain_exception_in_worker_is_reported_without_output_files(captain_path, tmp_path):
    captain_path.write_text(FAILING_CAPTAIN)
    result = run_pace("run", *QUICK_OPTIONS[:-1], 2, "--captain", "mine.py:captain", "--json", "pace.json")
    *trace, line = result.stderr.splitlines()
    assert (result.exit_code, list(tmp_path.iterdir())) == (1, [captain_path])
    assert trace[:2] == ["Traceback (most recent call last):", f'  File "{captain_path}", line 7, in captain']
    assert "close frigate:cutter, seed 1" in line
    assert "ship 1's captain, at 3 s, raised FakeCaptainError: test failure" in line


@pytest.mark.parametrize(
    "arguments", [("run", *QUICK_OPTIONS), ("record", "close", "brig:brig", 0, "-o", "fight.json")]
)
def test_captain_calling_sys_exit_is_reported_as_error(captain_path, arguments):
    captain_path.write_text("def captain(snapshot, ship):\n    raise SystemExit\n")
    result = run_pace(*arguments, "--captain", "mine.py:captain")
    [line] = result.stderr.splitlines()
    assert (result.exit_code, "seed 0" in line, "called sys.exit" in line) == (1, True, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        *(
            (["--scenarios", name], f"{name} has its own challenger")
            for name in ("idle", "hand-set", "admiral")
        ),
        (["--json", "mine.py"], "one of this command's inputs"),
        (["--strict"], "cannot go with --captain"),
    ],
)
def test_options_incompatible_with_user_captain_are_rejected(captain_path, arguments, message):
    captain_path.write_text(FAILING_CAPTAIN)
    result = run_pace("run", "--captain", "mine.py:captain", *arguments)
    assert result.exit_code != 0
    assert message in result.stderr.splitlines()[-1]
    assert captain_path.read_text() == FAILING_CAPTAIN
