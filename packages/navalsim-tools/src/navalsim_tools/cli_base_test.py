import os
import signal
import subprocess
import sys
import warnings

import click
import pytest
from click.testing import CliRunner

from navalsim_core import NavalsimError, NavalsimWarning
from navalsim_tools.cli_base import ToolGroup


def invoke_command(callback):
    group = ToolGroup(commands=[click.Command("go", callback=callback)])
    return CliRunner(charset="cp1252").invoke(group, ["go"], catch_exceptions=False)


def test_stdout_is_utf8_on_cp1252_pipe():
    assert invoke_command(lambda: print("≤ \udce9", end="")).stdout_bytes == "≤ \\udce9".encode()


def test_ctrl_c_exits_with_130():
    def raise_interrupt():
        raise KeyboardInterrupt

    assert invoke_command(raise_interrupt).exit_code == 130


def test_repeated_warning_prints_one_escaped_line():
    def warn_twice():
        for _ in range(2):
            warnings.warn("ships/\x1b[2J.txt: is not read", NavalsimWarning, stacklevel=1)

    assert invoke_command(warn_twice).stderr == "Warning: ships/\\x1b[2J.txt: is not read\n"


@pytest.mark.parametrize("error_type", [NavalsimError, click.UsageError])
def test_error_message_escapes_control_characters(error_type):
    def raise_error():
        raise error_type("\x1b]0;title\x07 \x9b2J \u202e é")

    assert invoke_command(raise_error).stderr_bytes.endswith(
        "\\x1b]0;title\\x07 \\x9b2J \\u202e é\n".encode("cp1252")
    )


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("signal_name", ["SIGTERM", "SIGHUP"])
def test_termination_signal_removes_temporary_file(tmp_path, signal_name):
    script = f"""
import signal
from navalsim_core import write_atomically
from navalsim_core import NavalsimError, NavalsimWarning
from navalsim_tools.cli_base import ToolCommand

def write():
    with write_atomically("film.mp4") as draft:
        draft.write_text("half")
        signal.raise_signal(signal.{signal_name})

signal.signal(signal.{signal_name}, signal.SIG_DFL)
ToolCommand("write", callback=write)()
"""
    result = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert (list(tmp_path.iterdir()), result.stderr) == ([], b"")
    assert result.returncode == 128 + signal.Signals[signal_name]
