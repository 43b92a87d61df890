import csv
import json

import pytest
from click.testing import CliRunner
from matplotlib.image import imread

from navalsim_core import __version__, data_folder, load_rules, polar_speed_kn
from navalsim_tools.polar.cli import main


def run_polar(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)


def make_guess(value):
    return {"base": value, "mark": "tuning guess"}


def write_json(path, encoding="utf-8", **content):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"format": 1, **content}), encoding=encoding)
    return path


@pytest.mark.parametrize("command", [[], *([name] for name in main.commands)], ids=str)
def test_every_command_has_help_with_an_example(command):
    assert "Example:" in run_polar(*command, "--help").output


def test_version_option_prints_version():
    assert __version__ in run_polar("--version").output


def test_generate_reproduces_built_in_file_exactly(tmp_path):
    original = (data_folder() / "polars" / "cutter.json").read_bytes()
    path = write_json(tmp_path / "polars" / "cutter.json", **json.loads(original) | {"speed_shares": [1, 1]})
    assert run_polar("generate", "--data", tmp_path).output == f"Wrote {path}\n"
    assert path.read_bytes() == original


def test_changed_input_fails_check_until_table_is_regenerated(tmp_path):
    inputs = {"masking": {**make_guess(0.3), "game": 0.6, "why": "Señor's choice.", "when": "2026-12-25"}}
    path = write_json(tmp_path / "Polars" / "Square.JSON", "utf-8-sig", note="Mine.", inputs=inputs)
    stale = run_polar("check", "--data", tmp_path)
    assert stale.exit_code == 1
    assert "polars/square.json: speed_shares is stale" in stale.output
    assert "cutter" not in stale.output

    assert run_polar("generate", "--data", tmp_path).exit_code == 0
    assert run_polar("check", "--data", tmp_path).exit_code == 0
    stored = json.loads(path.read_bytes())
    assert (stored["note"], stored["inputs"]) == ("Mine.", inputs)
    assert polar_speed_kn("brig", 180, load_rules(tmp_path)) < 0.95 * polar_speed_kn("brig", 180)


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"lift": make_guess(9)}, "polars/cutter.json: inputs.lift must be from 0.1 to 3, not 9"),
        ({"luft": make_guess(1)}, "polars/cutter.json: inputs: unknown input 'luft'"),
        ({"lift": {"base": 1}}, "polars/cutter.json: inputs.lift: needs a source"),
        ({"closest_deg": make_guess(25)}, "this rig cannot sail 25° off the wind"),
    ],
)
def test_invalid_input_is_reported_and_file_is_unchanged(tmp_path, inputs, message):
    path = write_json(tmp_path / "polars" / "cutter.json", inputs=inputs)
    before, result = path.read_bytes(), run_polar("generate", "--data", tmp_path)
    assert (result.exit_code, result.output.count("\n")) == (1, 1)
    assert message in result.output
    assert path.read_bytes() == before


@pytest.mark.parametrize(("name", "delimiter"), [("frigate.pol", "\t"), ("frigate.CSV", ";")])
def test_export_writes_routing_table(tmp_path, name, delimiter):
    assert run_polar("export", " Frigate", "-o", tmp_path / name, "--winds", "20, 10,20").exit_code == 0
    header, *rows = csv.reader((tmp_path / name).read_text().splitlines(), delimiter=delimiter)
    assert header == ["TWA\\TWS", "10", "20"]
    angles, speeds_10, speeds_20 = zip(*([float(cell) for cell in row] for row in rows), strict=True)
    assert (angles[0], angles[-1]) == (0, 180)
    assert list(angles) == sorted(set(angles))
    assert speeds_20 == pytest.approx(polar_speed_kn("frigate", angles), abs=0.005)
    assert all(0.5 * fast <= slow <= 0.8 * fast for slow, fast in zip(speeds_10, speeds_20, strict=True))
    assert next(angle for angle, speed in zip(angles, speeds_20, strict=True) if speed) == 77


def test_export_under_extended_rules_points_higher(tmp_path):
    assert run_polar("export", "frigate", "--rules", "extended", "-o", tmp_path / "a.csv").exit_code == 0
    _, *rows = csv.reader((tmp_path / "a.csv").read_text().splitlines(), delimiter=";")
    assert next(float(row[0]) for row in rows if float(row[-1])) == 68


@pytest.mark.parametrize("command", [["plot"], ["tracks", "cutter", "--sail", "topsails"]], ids=str)
def test_plot_commands_write_non_blank_images(tmp_path, command):
    assert run_polar(*command, "-o", tmp_path / "picture.png").exit_code == 0
    assert (imread(tmp_path / "picture.png")[..., :3].min(axis=2) < 0.9).mean() > 0.03


def test_tracks_plot_labels_failed_tack(tmp_path):
    write_json(tmp_path / "ships" / "brig.json", stats={"turn_radius": make_guess(10)})
    run_polar("tracks", "brig", "--data", tmp_path, "-o", tmp_path / "tracks.svg")
    assert "Tacking: it does not get round" in (tmp_path / "tracks.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "exit_code", "message"),
    [
        (["export", "sloop", "-o", "a.pol"], 1, "unknown class 'sloop'; choose from first-rate"),
        (["export", "brig", "-o", "a.txt"], 2, "end its name with .pol or .csv"),
        (["export", "brig", "-o", "a.pol", "--winds", "0"], 2, "from 1 to 60 knots"),
        (["export", "brig", "-o", "a.pol", "--winds", "nan"], 2, "from 1 to 60 knots"),
        (["export", "brig", "-o", "a.pol", "--winds", "fresh"], 2, "'fresh' is not a valid float"),
        (["plot", "-o", "nowhere/a.png"], 1, "cannot be written"),
        (["check", "--data", "nowhere"], 1, "is not a directory"),
    ],
)
def test_invalid_arguments_print_error_and_write_no_file(
    tmp_path, monkeypatch, arguments, exit_code, message
):
    monkeypatch.chdir(tmp_path)
    result = run_polar(*arguments)
    assert result.exit_code == exit_code
    assert message in result.output
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("inputs", [{}, {"inputs": {}}], ids=["left out", "empty"])
def test_generate_preserves_custom_table_for_built_in_rig(tmp_path, inputs):
    path = write_json(tmp_path / "polars" / "square.json", speed_shares=[0.5, 1, 0.8], **inputs)
    before = path.read_bytes()
    assert [run_polar(command, "--data", tmp_path).exit_code for command in ("check", "generate")] == [0, 0]
    assert path.read_bytes() == before


def test_generate_writes_to_last_data_directory_with_rig(tmp_path):
    directories = [tmp_path / name for name in "abc"]
    for directory in directories:
        directory.mkdir()
    write_json(directories[0] / "polars" / "square.json", inputs={"masking": make_guess(0.6)})
    last = write_json(directories[1] / "polars" / "square.json", note="Mine.")
    write_json(directories[2] / "levers.json")
    options = [argument for directory in directories for argument in ("--data", directory)]
    assert run_polar("generate", *options).output == f"Wrote {last}\n"
    assert run_polar("check", *options).exit_code == 0


def test_output_symlinked_to_input_is_rejected(tmp_path):
    levers = write_json(tmp_path / "levers.json")
    (tmp_path / "brig.csv").symlink_to(levers)
    result = run_polar("export", "brig", "-o", tmp_path / "brig.csv", "--data", tmp_path)
    assert (result.exit_code, levers.read_text()) == (1, '{"format": 1}')
