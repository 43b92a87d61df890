"""Every installed command follows the usual conventions for help, version and exit codes."""

import re
import shlex
import subprocess
import sys
import textwrap
from importlib.metadata import distribution

import pytest

from navalsim_core import __version__

PACKAGES = ("navalsim-room", "navalsim-view", "navalsim-tools")
ENTRY_POINTS = {
    entry_point.name: entry_point.load()
    for package in PACKAGES
    for entry_point in distribution(package).entry_points
}
SUBCOMMANDS = [
    f"{name} {subcommand}"
    for name, main in ENTRY_POINTS.items()
    for subcommand in getattr(main, "commands", ())
]
COMMANDS = [*ENTRY_POINTS, *SUBCOMMANDS, "navalsim replay", "navalsim-room serve"]


@pytest.fixture
def run_command(monkeypatch, capsys, tmp_path):
    """A function that runs a command line in an empty directory, and returns (exit code, stdout, stderr)."""

    def run_line(line):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", shlex.split(line))
        with pytest.raises(SystemExit) as stop:
            ENTRY_POINTS[sys.argv[0]]()
        output, errors = capsys.readouterr()
        code = stop.value.code or 0
        return (1, output, f"{errors}{code}\n") if isinstance(code, str) else (code, output, errors)

    return run_line


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("option", ["--help", "-h"])
def test_help_includes_example(run_command, command, option):
    code, output, errors = run_command(f"{command} {option}")
    assert (code, errors) == (0, "")
    assert re.search(rf"Examples?:\s.*{command}\b", output, re.DOTALL)


@pytest.mark.parametrize("command", ENTRY_POINTS)
def test_version_matches_all_packages(run_command, command):
    assert run_command(f"{command} --version") == (0, f"{command}, version {__version__}\n", "")
    assert {distribution(package).version for package in ("navalsim-core", *PACKAGES)} == {__version__}


def test_help_and_version_do_not_import_numba():
    script = """
        import contextlib, sys
        from importlib.metadata import entry_points
        for line in sys.argv[1:]:
            sys.argv = line.split()
            with contextlib.suppress(SystemExit):
                entry_points(group="console_scripts")[sys.argv[0]].load()()
            assert "numba" not in sys.modules, line
    """
    lines = [*(f"{command} --help" for command in COMMANDS), *(f"{name} --version" for name in ENTRY_POINTS)]
    result = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(script), *lines], capture_output=True, text=True
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.count(f"version {__version__}") == len(ENTRY_POINTS)


@pytest.mark.parametrize("command", COMMANDS)
def test_usage_error_exits_with_2(run_command, command):
    code, output, errors = run_command(f"{command} --no-such-option")
    assert (code, output) == (2, "")
    assert "--no-such-option" in errors


@pytest.mark.parametrize(
    "line",
    [
        "navalsim",
        "navalsim replay scene.toml",
        "navalsim-pace run",
        "navalsim-polar check",
        "navalsim-studio still scene.toml --at 0 -o still.png",
    ],
)
def test_invalid_data_exits_with_1_and_names_file_on_one_line(run_command, tmp_path, line):
    link = "navalsim://battle?crown=brig&cabal=brig"
    (tmp_path / "scene.toml").write_text(f'format = 1\nlink = "{link}"\nduration_s = 1\n')
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "levers.json").write_text('{"format": 1, "accuracy": {"dispersion": {"base": 1}}}')
    code, _, errors = run_command(f"{line} --data mine")
    assert code == 1
    assert re.fullmatch(r".*levers\.json: accuracy\.dispersion.*\n", errors)
