import html
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import mslex
import oslex
import pytest

from navalsim_core import Battle, Scene, load_rules
from navalsim_tools.pace.cli import main
from navalsim_tools.testing.pace import (
    QUICK_OPTIONS,
    get_captain_stat_names,
    make_guess,
    run_pace,
    write_data,
)

STATS = get_captain_stat_names()


def test_recorded_match_replays_to_digest_in_report(tmp_path):
    result = run_pace("run", *QUICK_OPTIONS, "--json", tmp_path / "report.json")
    assert result.exit_code == 0
    assert "frigate:cutter" in result.output
    match = json.loads((tmp_path / "report.json").read_text())["fights"][1]
    assert {"first_shot_s", "duration_s", "struck"} <= match.keys()

    pair = f"{match['crown']}:{match['cabal']}"
    run_pace("record", match["scenario"], pair, match["seed"], "-o", tmp_path / "fight.json")
    battle = Battle.replay(Scene.load(tmp_path / "fight.json"))
    battle.run(match["duration_s"])
    assert battle.digest() == match["digest"]


def test_piped_output_does_not_wrap_longest_pair_row():
    output = run_pace("run", *QUICK_OPTIONS, "--pairs", "seventy-four:seventy-four").output
    assert re.search(r"^ ?seventy-four:seventy-four( +[\d.:%]+){11} *$", output, re.MULTILINE)


def test_tables_fit_80_columns_without_splitting_words(monkeypatch):
    arguments = (
        "run",
        *QUICK_OPTIONS,
        "--pairs",
        "seventy-four:seventy-four",
        "--scenarios",
        "close,weather-gage,signal",
    )
    unwrapped = run_pace(*arguments).stdout
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("COLUMNS", "80")
    narrow = click.unstyle(run_pace(*arguments).stdout)
    assert max(map(len, narrow.splitlines())) <= 80
    assert set(narrow.replace("─", "").split()) == set(unwrapped.replace("─", "").split())


def test_hits_by_range_is_reported_per_class(tmp_path):
    result = run_pace(
        "run", *QUICK_OPTIONS, "--pairs", "cutter:cutter,frigate:frigate", "--json", tmp_path / "report.json"
    )
    report = json.loads((tmp_path / "report.json").read_text())
    for name in ("cutter", "frigate"):
        shots = sum(sum(match["shots_by_range"]) for match in report["fights"] if match["crown"] == name)
        assert (
            sum(
                range_bin["shots"]
                for range_bin in report["hits_by_range"]
                if range_bin["pair"] == f"{name}:{name}"
            )
            == shots
        )
        assert re.search(rf"^{name} +\d+–\d+ ", result.output, re.MULTILINE)


def test_names_ignore_case_and_whitespace(tmp_path):
    run_pace("run", *QUICK_OPTIONS, "--json", tmp_path / "clean.json")
    run_pace(
        "run",
        *QUICK_OPTIONS,
        "--pairs",
        " Frigate : CUTTER,",
        "--scenarios",
        "Close ",
        "--json",
        tmp_path / "typed.json",
    )
    assert (tmp_path / "clean.json").read_bytes() == (tmp_path / "typed.json").read_bytes()


def test_html_is_self_contained_and_escapes_user_text(tmp_path):
    target = {"label": "<script>[/b]", "measure": "duration_s", "scenarios": ["close"], "at_most": 1}
    data = write_data(tmp_path / "my data", "pace/targets.json", targets=[target])
    result = run_pace("run", *QUICK_OPTIONS, "--data", data, "--html", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert all(url.startswith(("data:", "#")) for url in re.findall(r'(?:src|href)="([^"]*)"', page))
    assert page.count("data:image/svg+xml") >= 4
    assert "<script>" not in page
    assert "&lt;script&gt;" in page
    assert "<script>[/b]" in result.output


def test_html_has_requested_number_of_tracks(tmp_path):
    run_pace("run", *QUICK_OPTIONS, "--seeds", 6, "--tracks", 4, "--html", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert len(set(re.findall(r"<code><span>navalsim-pace.*", page))) == 4


def test_missed_target_fails_only_with_strict(tmp_path):
    target = {"label": "Instant", "measure": "duration_s", "scenarios": ["close"], "at_most": 1}
    data = write_data(tmp_path, "pace/targets.json", targets=[target])
    assert [
        run_pace("run", *QUICK_OPTIONS, "--data", data, *flag).exit_code for flag in ([], ["--strict"])
    ] == [0, 1]


def test_compare_flags_slower_reload_but_not_identical_reports(tmp_path):
    for name, reload in (("quick", 0.1), ("slow", 0.4)):
        data = write_data(tmp_path / name, "levers.json", time_scales={"reload": make_guess(reload)})
        run_pace("run", *QUICK_OPTIONS, "--seeds", 12, "--data", data, "--json", tmp_path / f"{name}.json")
    changed = run_pace("compare", tmp_path / "quick.json", tmp_path / "slow.json").output
    assert re.search(r"First shot .* exceeds noise", changed)
    assert " 0 of " in run_pace("compare", tmp_path / "slow.json", tmp_path / "slow.json").output


def test_check_fails_until_lever_change_is_logged(tmp_path):
    def run_log():
        return run_pace(
            "log", "--symptom", "Too bloody", "--reason", "A test", "--data", tmp_path, *QUICK_OPTIONS
        )

    write_data(tmp_path, "levers.json", classes={"frigate": {"hit_effect": {"casualties": make_guess(0.25)}}})
    unlogged = run_pace("check", "--data", tmp_path)
    assert unlogged.exit_code == 1
    assert "classes.frigate.hit_effect.casualties is 0.25" in unlogged.output

    assert run_log().exit_code == run_pace("check", "--data", tmp_path).exit_code == 0
    (entry,) = json.loads((tmp_path / "pace" / "log.json").read_text())["entries"]
    assert (entry["symptom"], entry["reason"]) == ("Too bloody", "A test")
    assert entry["changes"]["classes.frigate.hit_effect.casualties"] == {"before": None, "after": 0.25}
    assert entry["before"]["close"] != entry["after"]["close"]
    assert "change levers.json first" in run_log().output

    write_data(tmp_path, "levers.json")
    assert run_pace("check", "--data", tmp_path).exit_code == 1
    assert run_log().exit_code == run_pace("check", "--data", tmp_path).exit_code == 0


def test_check_fails_when_morale_recovers_between_broadsides(tmp_path):
    result = run_pace("check", "--data", write_data(tmp_path, "crew.json", stats={"lull_s": make_guess(10)}))
    assert result.exit_code == 1
    assert "slowest reload" in result.output


def run_tune(directory, generations, *options):
    base_options = ("--population", 4, "--fights", 1, "--stats", ",".join(STATS), "--jobs", 1)
    return run_pace("tune", "-o", directory, "--generations", generations, *base_options, *options)


def test_resumed_tuning_matches_uninterrupted_tuning(tmp_path):
    run_tune(tmp_path / "whole", 2)
    run_tune(tmp_path / "parts", 1)
    assert "Generation 1" not in run_tune(tmp_path / "parts", 2).output
    uninterrupted, resumed = (
        load_rules(tmp_path / name).data()["captain"]["stats"] for name in ("whole", "parts")
    )
    assert [uninterrupted[stat]["game"] for stat in STATS] == [resumed[stat]["game"] for stat in STATS]
    assert uninterrupted[STATS[0]]["base"] == load_rules().data()["captain"]["stats"][STATS[0]]["base"]
    assert "other rules or options" in run_tune(tmp_path / "parts", 3, "--seed", 1).output


def test_tuning_grade_writes_only_its_section_with_one_value_per_line(tmp_path):
    assert "hard-normal" in run_tune(tmp_path, 1, "--grade", "Hard").output
    tuned = load_rules(tmp_path).data()["captain"]
    assert tuned["stats"] == load_rules().data()["captain"]["stats"]
    assert all("self-play" in tuned["grades"]["hard"][stat]["why"] for stat in STATS)
    assert re.search(rf'^ {{6}}"{STATS[0]}": {{"base".*}},?$', (tmp_path / "captain.json").read_text(), re.M)
    assert "other rules or options" in run_tune(tmp_path, 2).output


def test_tuning_does_not_overwrite_existing_captain_file(tmp_path):
    before = (write_data(tmp_path, "captain.json", stats={}) / "captain.json").read_bytes()
    assert run_tune(tmp_path, 1).exit_code == 1
    assert (tmp_path / "captain.json").read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "--pairs", "frigat:brig"], "did you mean frigate?"),
        (["run", "--pairs", "frigate"], "write CROWN:CABAL"),
        (["run", "--scenarios", ","], "a list is empty"),
        (["run", "--seeds", "900000"], "use fewer --seeds"),
        (["run", "--first-seed", "1000000"], "reserved for tuning"),
        (["run", "--json", "nowhere/report.json"], "cannot be written"),
        (["compare", "none.json", "none.json"], "none.json: cannot be read"),
        (["compare", "list.json", "list.json"], "list.json: format is missing"),
        (["compare", "levers.json", "levers.json"], "levers.json: version is missing"),
        (["tune", "-o", "out", "--stats", f"{STATS[0]},luck"], "unknown captain's stat 'luck'"),
        (["tune", "-o", "out", "--stats", STATS[0]], "two or more"),
        (["tune", "-o", "list.json/out"], "cannot be created"),
    ],
)
def test_invalid_arguments_print_one_line_error(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(write_data(tmp_path, "levers.json"))
    (tmp_path / "list.json").write_text("[]")
    result = run_pace(*arguments)
    assert (result.exit_code, result.output.count("\n")) == (1, 1)
    assert message in result.output


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"measure": "decidd"}, "did you mean decided?"),
        ({"at_least": 95}, "write 95% as 0.95"),
        ({"at_least": None}, "needs at_least"),
        ({"at_leest": 1}, "at_leest"),
        ({"each_pair": "no"}, "each_pair"),
        ({"scenarios": "standard"}, "scenarios: must be a list"),
        ({"pairs": ["frigat:brig"]}, "did you mean frigate?"),
    ],
)
def test_invalid_target_error_names_file_and_index(tmp_path, overrides, message):
    target = {
        "label": "Decided",
        "measure": "decided",
        "scenarios": ["standard"],
        "at_least": 0.9,
    } | overrides
    result = run_pace("check", "--data", write_data(tmp_path, "pace/targets.json", targets=[target]))
    assert (result.exit_code, result.output.count("\n")) == (1, 1)
    assert "targets.json: targets[0]" in result.output
    assert message in result.output


@pytest.mark.parametrize("command", [[], *([name] for name in main.commands)])
def test_help_has_an_example(command):
    assert "Example:\n    navalsim-pace" in run_pace(*command, "--help").output


def test_cli_imports_no_graphics_modules():
    code = "import sys, navalsim_tools.pace.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"navalsim_view", "moderngl", "glfw", "matplotlib", "distributed"} & set(loaded.split())


def test_targets_file_and_names_ignore_case_and_spacing(tmp_path):
    target = {"label": "Mine", "measure": "Duration S", "scenarios": ["Close"], "at_most": 1}
    data = write_data(tmp_path, "Pace/Targets.JSON", targets=[target | {"pairs": ["Cutter : First Rate"]}])
    result = run_pace("run", *QUICK_OPTIONS, "--pairs", "first_rate:cutter", "--data", data)
    assert re.search(r"Mine .* missed", result.output)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ('"label": "A", "at_most": 1, "at_most": 2', "'at_most' is given twice"),
        ('"label": "A", "at_most": 1e999', "at_most: the value must be a finite number"),
        ('"label": null, "at_most": 1', "label: must be text"),
    ],
)
def test_malformed_targets_file_is_rejected(tmp_path, fields, message):
    target = f'{{"measure": "tacks", "scenarios": ["close"], {fields}}}'
    (tmp_path / "pace").mkdir()
    (tmp_path / "pace" / "targets.json").write_text(f'{{"format": 1, "targets": [{target}]}}')
    result = run_pace("check", "--data", tmp_path)
    assert result.exit_code == 1
    assert message in result.output


def test_compare_error_suggests_run_json(tmp_path):
    other = write_data(tmp_path, "other.json") / "other.json"
    assert "`navalsim-pace run --json`" in run_pace("compare", other, other).output


def test_compare_error_names_unknown_scenario(tmp_path):
    path = tmp_path / "report.json"
    run_pace("run", *QUICK_OPTIONS, "--json", path)
    path.write_text(path.read_text().replace('"scenario": "close"', '"scenario": "fog"'))
    assert "has no scenario 'fog'" in run_pace("compare", path, path).output


def test_control_characters_in_label_are_escaped(tmp_path):
    target = {"label": "\x1b]0;Hello\x1b\\", "measure": "duration_s", "scenarios": ["close"], "at_most": 1}
    output = run_pace(
        "run", *QUICK_OPTIONS, "--data", write_data(tmp_path, "pace/targets.json", targets=[target])
    ).output
    assert "\x1b" not in output
    assert "\\x1b]0;Hello" in output


@pytest.mark.parametrize(("quote", "split"), [(oslex.quote_sh, shlex.split), (oslex.quote_ms, mslex.split)])
def test_html_command_shell_quotes_data_directories(tmp_path, monkeypatch, quote, split):
    monkeypatch.setattr(oslex, "quote", quote)
    monkeypatch.chdir(tmp_path)
    first, second = (write_data(tmp_path / name, "levers.json") for name in ("Tom's  ships", "100% & $more"))
    run_pace("run", *QUICK_OPTIONS, "--data", first, "--data", second, "--html", tmp_path / "page.html")
    markup = re.search(r"<code>(<span>.*)</code>", (tmp_path / "page.html").read_text(encoding="utf-8"))[1]
    arguments = split(html.unescape(re.sub("</?span>", "", markup)))
    assert arguments[-4:] == ["--data", first.name, "--data", second.name]


def test_data_directories_are_overlaid_in_order(tmp_path):
    target = {"label": "The first directory's", "measure": "duration_s", "scenarios": ["close"], "at_most": 1}
    first = write_data(
        tmp_path / "a",
        "levers.json",
        time_scales={"reload": make_guess(0.3), "sail_handling": make_guess(0.7)},
    )
    write_data(first, "pace/targets.json", targets=[target])
    second = write_data(tmp_path / "b", "levers.json", time_scales={"reload": make_guess(0.2)})
    data = ("--data", first, "--data", second)
    assert (
        target["label"] in run_pace("run", *QUICK_OPTIONS, *data, "--json", tmp_path / "report.json").output
    )
    levers = json.loads((tmp_path / "report.json").read_text())["levers"]
    assert (levers["time_scales.reload"], levers["time_scales.sail_handling"]) == (0.2, 0.7)

    run_pace("log", "--symptom", "Slow", "--reason", "A test", *data, *QUICK_OPTIONS)
    assert (run_pace("check", *data).exit_code, (second / "pace" / "log.json").exists()) == (0, True)


@pytest.mark.parametrize(
    "arguments",
    [
        ("run", *QUICK_OPTIONS, "--json", "mod/levers.json"),
        ("run", *QUICK_OPTIONS, "--html", "mod/../mod/pace/targets.json"),
        ("record", "close", "brig:brig", 0, "-o", "mod/levers.json"),
        ("tune", "-o", "mod", "--generations", 1),
    ],
    ids=lambda arguments: arguments[0],
)
def test_output_cannot_overwrite_input(tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    for name in ("levers.json", "captain.json", "pace/targets.json"):
        write_data(Path("mod"), name)
    result = run_pace(*arguments, "--data", "mod")
    assert {path.read_text() for path in Path("mod").rglob("*.*")} == {'{"format": 1}'}
    assert (result.exit_code, "is one of this command's inputs" in result.output) == (1, True)


def test_locked_html_file_preserves_both_outputs(tmp_path, monkeypatch):
    def replace_unless_html(source, target, replace=Path.replace):
        if target.name == "page.html":
            raise PermissionError(13, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", replace_unless_html)
    result = run_pace(
        "run", *QUICK_OPTIONS, "--json", tmp_path / "report.json", "--html", tmp_path / "page.html"
    )
    assert sorted(path.name for path in tmp_path.iterdir()) == ["page-new.html", "report.json"]
    assert (result.exit_code, "page-new.html" in result.output) == (1, True)


def test_unused_data_file_prints_one_line_warning(tmp_path):
    write_data(write_data(tmp_path, "levers.json"), "ships/brig.txt")
    [line] = run_pace("run", *QUICK_OPTIONS, "--data", tmp_path).stderr.splitlines()
    assert re.match(r"Warning: .*brig.txt: is not read", line)
