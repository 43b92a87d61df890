"""Outputs that users share contain no absolute path and no user name."""

import shutil
from pathlib import Path

import pytest

from navalsim_tools.outputs import to_shareable_path
from navalsim_tools.testing.pace import EXAMPLE_CAPTAIN, QUICK_OPTIONS, make_guess, run_pace, write_data


@pytest.fixture
def home(tmp_path, monkeypatch):
    directory = tmp_path / "private-name"
    (directory / "project").mkdir(parents=True)
    monkeypatch.setattr(Path, "home", lambda: directory)
    return directory


@pytest.mark.parametrize(
    ("working_directory", "path", "expected"),
    [
        ("project", "{home}/project/mods/trial", "mods/trial"),
        ("project", "mods/trial", "mods/trial"),
        ("project", "{home}/trial", "trial"),
        ("project", "../../private-name/trial", "trial"),
        ("..", "{home}/project/trial", "trial"),
    ],
)
def test_shareable_path_omits_parent_directories(home, monkeypatch, working_directory, path, expected):
    monkeypatch.chdir(home / working_directory)
    assert to_shareable_path(Path(path.format(home=home))) == expected


def test_outputs_omit_absolute_input_paths(home):
    data = ("--data", write_data(home / "trial", "levers.json", time_scales={"reload": make_guess(0.2)}))
    first, second = (f"{shutil.copy(EXAMPLE_CAPTAIN, path)}:captain" for path in (home, home / "project"))
    report = home / "report.json"
    results = [
        run_pace(
            "run", *QUICK_OPTIONS, *data, "--captain", first, "--json", report, "--html", home / "page.html"
        ),
        run_pace("compare", report, report, "--html", home / "changes.html"),
        run_pace(
            "ladder", first, second, "--no-grades", *QUICK_OPTIONS, *data, "--json", home / "ladder.json"
        ),
        run_pace("record", "close", "brig:brig", 0, *data, "--captain", first, "-o", home / "fight.json"),
        run_pace("sweep", "reload_s", "--steps", 2, *QUICK_OPTIONS, *data, "-o", home / "sweep.svg"),
        run_pace("log", "--symptom", "slow", "--reason", "trial", *QUICK_OPTIONS, *data),
    ]
    assert [result.exit_code for result in results] == [0] * 6
    outputs = [*home.glob("[!.]*.*"), home / "trial/pace/log.json"]
    assert [path for path in outputs if home.name in path.read_text("utf-8")] == []
