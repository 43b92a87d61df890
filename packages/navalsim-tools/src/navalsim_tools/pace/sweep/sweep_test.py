import json
import re

import pytest

from navalsim_tools.testing.pace import QUICK_OPTIONS, make_guess, run_pace, write_data

FIRST_SHOT_OPTIONS = (*QUICK_OPTIONS, "--steps", 2, "--measure", "first_shot_s")


def parse_sweep_table(result):
    return dict(re.findall(r"^([\d.]+) +([\d:.%]+)", result.stdout, re.MULTILINE))


def test_run_at_solution_value_reproduces_sweep_estimate(tmp_path):
    arguments = ("reload", *FIRST_SHOT_OPTIONS, "--seeds", 1)
    _, target, _ = parse_sweep_table(run_pace("sweep", *arguments, "--steps", 3)).values()
    arguments += ("--target", target, "-o", tmp_path / "plot.PNG")
    value, *clock = re.search(
        r"reload to ([\d.]+)\.\n.* gives (\d+):(\d+)", run_pace("sweep", *arguments).stdout
    ).groups()
    assert (tmp_path / "plot.PNG").read_bytes().startswith(b"\x89PNG")

    data = write_data(tmp_path / "found", "levers.json", time_scales={"reload": make_guess(float(value))})
    run_pace(
        "run",
        *QUICK_OPTIONS,
        "--first-seed",
        8,
        "--seeds",
        8,
        "--data",
        data,
        "--json",
        tmp_path / "run.json",
    )
    measured = json.loads((tmp_path / "run.json").read_text())["scenarios"]["close"]["first_shot_s"]
    assert round(measured["value"]) == 60 * int(clock[0]) + int(clock[1])


def test_side_option_applies_stat_to_one_side():
    arguments = ("--pairs", "brig:brig", "--measure", "crown_wins", "--from", 0.1, "--to", 10, "--steps", 2)
    wins = [
        parse_sweep_table(run_pace("sweep", "reload_s", *QUICK_OPTIONS, *arguments, "--side", side))
        for side in ("crown", "Cabal")
    ]
    assert wins == [{"0.1": "100%", "10": "0%"}, {"0.1": "0%", "10": "100%"}]


def test_class_lever_affects_only_matches_with_that_class():
    affected, unaffected = (
        parse_sweep_table(run_pace("sweep", f" Classes.{name}.time_scales.Reload", *FIRST_SHOT_OPTIONS))
        for name in ("cutter", "brig")
    )
    assert (len({*affected.values()}), len({*unaffected.values()})) == (2, 1)


def test_unreachable_target_reports_nearest_value_and_writes_plot(tmp_path):
    result = run_pace(
        "sweep", "reload", *FIRST_SHOT_OPTIONS, "--target", " 20 MIN", "-o", tmp_path / "plot.svg"
    )
    assert result.exit_code == 1
    assert re.search(r"no value .* gives 20:00, and the nearest is \d:\d\d at ", result.stderr)
    assert "Target 20:00" in (tmp_path / "plot.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("relod", "did you mean reload?"),
        ("reload --side crown", "sweep a stat instead"),
        ("reload --from 2 --to 1", "the lower first"),
        ("reload --to nan", "is no range"),
        ("reload --from -1", "--from -1: "),
        ("reload_s --to 1e6", "--to 1e+06: "),
        ("reload --target soon", "such as 5:00 or 300"),
        ("reload --measure raked --target 40", "such as 40% or 0.4"),
        ("reload --target 5:00 --first-seed 999990", "use fewer, or lower ones"),
        ("reload --measure windward_wins --steps 2", "applies to none of these fights"),
        ("reload -o plot.txt", "end its name with .png or"),
    ],
)
def test_invalid_arguments_print_one_line_and_write_no_plot(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    result = run_pace("sweep", *QUICK_OPTIONS, "-o", "plot.png", *arguments.split())
    assert (result.exit_code, result.output.count("\n"), list(tmp_path.iterdir())) == (1, 1, [])
    assert message in result.output
