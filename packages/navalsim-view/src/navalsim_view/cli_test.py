import json
import os
import subprocess
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from navalsim_core import Battle, Setup
from navalsim_view import cli
from navalsim_view.input.settings import Settings
from navalsim_view.testing.xvfb import GAME_COMMAND, XvfbGameProcess

INVITATION = f"ws://127.0.0.1:1#{'a' * 32}"


def run_until_exit(monkeypatch, *args):
    monkeypatch.setattr("sys.argv", ["navalsim", *args])
    with pytest.raises(SystemExit) as exit_info:
        cli.main()
    return exit_info.value.code


@pytest.mark.parametrize("command", [[], ["replay"]])
def test_help_shows_example_and_version_shows_number(monkeypatch, capsys, command):
    assert (
        run_until_exit(monkeypatch, *command, "--help")
        == run_until_exit(monkeypatch, *command, "--version")
        == 0
    )
    output = capsys.readouterr().out
    assert "navalsim replay fight.json" in output
    assert f"version {cli.__version__}" in output


@pytest.mark.parametrize(
    ("args", "expected_text"),
    [
        (["navalsim://battle?crown=frigate:player"], "put it in quotes"),
        (["navalsim://battle?crown=sloop&cabal=brig"], "sloop"),
        (["--data", "nowhere"], "nowhere"),
        (["--record", "nowhere/fight.json"], "nowhere"),
        (["--record", "fight.TOML"], "fight.TOML: a record is saved as JSON"),
        (["--record", "f" * 300], "cannot be written"),
        (["--captain", "mine.py:captain"], "SHIP=FILE.py:NAME"),
        (["--captain", "1=missing.py:captain"], "missing.py"),
        (["--captain", "16=mine.py:captain"], "no npc ship 16"),
        (["--captain", "1=mine.py:a", "--captain", "1=mine.py:b"], "already has mine.py:a"),
        (["navalsim://battle?crown=brig:player&cabal=brig", "--captain", "0=mine.py:a"], "choose from [1]"),
        (["--record", "."], "is a directory or a device"),
        (["ws://127.0.0.1:1#0123"], "copy all of it"),
        ([INVITATION, "--host"], "keep one of them"),
        ([INVITATION, "--captain", "1=mine.py:captain"], "leave it out"),
        (["--seat", "0123"], "give the room's invitation too"),
        (["--name", " "], "1 to 24 printable characters"),
        (["--server", "127.0.0.1:1"], "ws://HOST:PORT"),
        (["--server", "ws://127.0.0.1:1", "--port", "0"], "leave them out with --server"),
        (["replay", "missing.json"], "missing.json"),
        (["replay", "empty.toml"], "empty.toml: ships"),
    ],
)
def test_invalid_arguments_give_one_line_error(monkeypatch, tmp_path, args, expected_text):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").touch()
    (tmp_path / "empty.toml").write_text("format = 1\nduration_s = 5\nships = []")
    message = run_until_exit(monkeypatch, *args)
    assert expected_text in message
    assert "\n" not in message


@pytest.fixture
def cli_runner(monkeypatch, tmp_path):
    """A function that runs a command line and returns the main loop's arguments, with sample data files."""
    monkeypatch.chdir(tmp_path)
    Battle(Setup.from_link("navalsim://battle?crown=brig&cabal=brig")).record().save("fight.json")
    for directory, names in {"first": {"brig": "A", "cutter": "B"}, "replay": {"brig": "C"}}.items():
        (tmp_path / directory / "ships").mkdir(parents=True)
        for key, name in names.items():
            (tmp_path / directory / "ships" / f"{key}.json").write_text(
                json.dumps({"format": 1, "name": name})
            )

    def run_cli(command_line):
        calls = []
        monkeypatch.setattr(cli.loop, "run_game", lambda *args: calls.append(args))
        assert run_until_exit(monkeypatch, *command_line.split()) == 0
        ((show_first_screen, rules, record, profile, overrides),) = calls
        show_first_screen(game := Mock())
        lesson_names = game.start_lessons.called and [
            lesson.name for lesson in game.start_lessons.call_args.args[0]
        ]
        return SimpleNamespace(
            taught=lesson_names,
            replaying=game.start_replay.called,
            rules=rules,
            profile=profile,
            settings=Settings(**overrides),
            overrides=overrides,
            record=record,
        )

    return run_cli


def test_record_path_may_be_the_replayed_file(cli_runner):
    assert cli_runner("replay fight.json --record fight.json").record == Path("fight.json")


def test_record_path_that_is_a_data_file_is_rejected(cli_runner, monkeypatch):
    message = run_until_exit(monkeypatch, "--data", "first", "--record", "first/../first/ships/brig.json")
    assert "would be loaded by --data" in message


def test_record_option_changes_no_file_before_battle(cli_runner):
    before = {path: path.read_bytes() for path in Path().glob("*.json")}
    assert cli_runner("--record fight.json").record == Path("fight.json")
    assert {path: path.read_bytes() for path in Path().iterdir() if path.is_file()} == before


def test_data_directories_are_applied_in_order(cli_runner):
    classes = cli_runner("--data first --data replay").rules.classes
    assert (classes["brig"].name, classes["cutter"].name) == ("C", "B")


@pytest.mark.parametrize("options", ["--quality low", "--quality=low", "--data replay --quality low"])
def test_options_may_precede_subcommand(cli_runner, options):
    result = cli_runner(f"{options} replay fight.json")
    assert (result.replaying, result.settings.quality) == (True, "low")
    assert not cli_runner(options).replaying


def test_warning_is_printed_as_one_line(cli_runner, capsys):
    Path("first/ships/sloop.txt").write_text("{}")
    cli_runner("--data first")
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith(f"navalsim: warning: {Path('first/ships/sloop.txt')}: ")


def assert_display_error(env):
    result = subprocess.run(GAME_COMMAND, env=env, capture_output=True, text=True, timeout=120)
    assert result.returncode == 1
    (message,) = result.stderr.splitlines()
    assert "needs a display and OpenGL 3.3; see the README" in message


@pytest.mark.needs_window
def test_missing_display_is_reported():
    display_variables = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "XDG_SESSION_TYPE")
    assert_display_error({name: value for name, value in os.environ.items() if name not in display_variables})


@pytest.mark.needs_window
def test_unsupported_opengl_is_reported(tmp_path):
    xvfb = XvfbGameProcess(tmp_path)
    try:
        assert_display_error(xvfb.env | {"MESA_GL_VERSION_OVERRIDE": "2.1"})
    finally:
        xvfb.close()


def test_tutorial_lists_lessons_or_starts_named_lesson(monkeypatch, cli_runner):
    assert cli_runner("tutorial").taught == []
    assert cli_runner("--mute tutorial Rake").taught[:3] == ["rake", "squadron", "shot"]
    assert "unknown lesson 'rowing'" in run_until_exit(monkeypatch, "tutorial", "rowing")
    assert "mine.toml: cannot be read" in run_until_exit(monkeypatch, "tutorial", "mine.toml")


def test_profile_option_names_profile_and_overrides_nothing(cli_runner, monkeypatch):
    result = cli_runner("--profile Anne tutorial")
    assert (result.profile.name, result.overrides) == ("Anne", {})
    assert "printable characters" in run_until_exit(monkeypatch, "--profile", "x" * 200)


def test_flags_initialize_settings(cli_runner):
    settings = cli_runner("--no-hints --no-shake --mute --volume 30").settings
    assert (settings.hints, settings.shake, settings.muted, settings.volume) == (False, False, True, 30)
