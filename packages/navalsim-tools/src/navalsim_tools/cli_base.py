"""Base click classes and options shared by every tool's command line."""

import functools
import io
import signal
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import click

from navalsim_core import NavalsimError, NavalsimWarning
from navalsim_tools.console import escape_controls, print_line

_SIGNAL_EXIT_BASE = 128  # a shell's exit code for a signal is this plus its number
_TERMINATION_SIGNALS = [
    signum for signum in signal.Signals if signum.name in ("SIGTERM", "SIGHUP", "SIGBREAK")
]

type Decorator = Callable[[Callable[..., None]], Callable[..., None]]

FILE = click.Path(dir_okay=False, path_type=Path)
DIRECTORY = click.Path(file_okay=False, path_type=Path)


def make_data_option(help_text: str, path_type: click.Path = DIRECTORY) -> Decorator:
    return click.option("--data", type=path_type, metavar="DIR", multiple=True, help=help_text)


data_option = make_data_option("Overlay the built-in data with a directory of JSON. Several apply in order.")


def combine_options(*options: Decorator) -> Decorator:
    """Return one decorator that adds `options`, which the help lists in the same order."""
    return lambda command: functools.reduce(lambda result, add: add(result), reversed(options), command)


def format_example(command_line: str) -> str:
    """Return a help epilog that shows `command_line`, which click does not rewrap."""
    return f"\b\nExample:\n  {command_line}"


class TracedError(NavalsimError):
    """An exception in user code. `trace` is its traceback as text, so it can be passed between processes."""

    def __init__(self, message: str, trace: str = "") -> None:
        super().__init__(message)
        self.trace = trace


class ToolCommand(click.Command):
    """A command that prints errors and warnings as single lines. Exits with 1 on error and 130 on Ctrl-C."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.context_settings["help_option_names"] = ["-h", "--help"]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _format_errors():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):  # on Windows, a pipe's own encoding has no "≤"
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        try:
            with _format_errors(), _format_warnings(), _exit_on_signals():
                return super().invoke(ctx)
        except KeyboardInterrupt:
            print_line("Interrupted.", err=True)
            ctx.exit(_SIGNAL_EXIT_BASE + signal.SIGINT)


class ToolGroup(ToolCommand, click.Group):
    """A `ToolCommand` with subcommands."""


@contextmanager
def _format_errors() -> Iterator[None]:
    """Convert `NavalsimError` to `ClickException`, and escape control characters in either's message."""
    try:
        yield
    except NavalsimError as error:
        if isinstance(error, TracedError):
            for line in error.trace.splitlines():
                print_line(line, err=True)
        raise click.ClickException(escape_controls(str(error))) from None
    except click.ClickException as error:
        lines = map(escape_controls, error.message.split("\n"))  # the message may be multi-line help text
        error.message = "\n".join(lines)  # type: ignore[misc]  # click's types call it final
        raise


@contextmanager
def _format_warnings() -> Iterator[None]:
    """Print each distinct warning to stderr once, however often the rules are loaded."""
    echo_once = functools.cache(lambda text: print_line(f"Warning: {text}", err=True))
    with warnings.catch_warnings(action="always", category=NavalsimWarning):
        warnings.filterwarnings("ignore", ".*invalid escape sequence")  # in pyrr's source
        warnings.showwarning = lambda message, *_: echo_once(str(message))
        yield


@contextmanager
def _exit_on_signals() -> Iterator[None]:
    """Raise `SystemExit` on termination signals, so temporary files and worker processes are cleaned up."""
    with ExitStack() as stack:
        for signum in _TERMINATION_SIGNALS:
            if signal.getsignal(signum) is signal.SIG_DFL:  # preserves `nohup`'s SIG_IGN
                signal.signal(signum, lambda number, _: sys.exit(_SIGNAL_EXIT_BASE + number))
                stack.callback(signal.signal, signum, signal.SIG_DFL)
        yield
