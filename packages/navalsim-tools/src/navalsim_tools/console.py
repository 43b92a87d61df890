"""Terminal output: progress bars, and printing that escapes control characters in user-supplied text."""

import re

import click
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from navalsim_core import warm_up

# Control codes, line separators and bidirectional overrides.
_CONTROL_CHARACTERS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def escape_controls(text: str) -> str:
    """Return `text` with each control character, including newline, replaced by its escape sequence."""
    return _CONTROL_CHARACTERS.sub(lambda match: ascii(match[0])[1:-1], text)


def print_line(line: str, *, err: bool = False) -> None:
    click.echo(escape_controls(line), err=err)


def create_progress(*, transient: bool = True) -> Progress:
    """Return a progress display. A `transient` one is erased on exit, and shown only on a terminal."""
    console = Console(stderr=True)
    disable = transient and not console.is_terminal
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    return Progress(*columns, console=console, transient=transient, disable=disable)


def compile_simulation() -> None:
    """Call `warm_up`, with a progress bar if anything needs compiling."""
    with create_progress() as progress:
        task = progress.add_task("Compiling the simulation, once", total=100, visible=False)
        warm_up(lambda fraction: progress.update(task, completed=int(100 * fraction), visible=fraction < 1))
