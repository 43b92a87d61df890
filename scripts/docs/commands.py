"""Write docs/reference/commands.md from each command's own help."""

import inspect
from collections.abc import Iterator

import click
from _pages import REFERENCE, format_table, write_page

from navalsim_tools.cleanroom.cli import main as cleanroom
from navalsim_tools.pace.cli import main as pace
from navalsim_tools.polar.cli import main as polar
from navalsim_tools.studio.cli import main as studio
from navalsim_view.cli import SUBCOMMANDS, play_battle

PATH = REFERENCE / "commands.md"

COMMANDS = {
    "navalsim": play_battle,
    **{f"navalsim {name}": command for name, command in SUBCOMMANDS.items()},
    "navalsim-pace": pace,
    "navalsim-polar": polar,
    "navalsim-studio": studio,
    "navalsim-cleanroom": cleanroom,
}

HEADER = """\
# Command lines

<!-- Made by scripts/docs/commands.py; remake it with `nox -s docs`. -->

Every command also takes `--help`.
[The programmer's manual](../programming.md#the-tools) shows the tools in use.
"""


def format_sections(name: str, command: click.Command, parent: click.Context | None = None) -> Iterator[str]:
    # click caches its help option, so this context needs the real context's settings.
    context = click.Context(command, parent, name, **command.context_settings)
    if isinstance(command, click.Group):
        for subcommand_name, subcommand in command.commands.items():
            yield from format_sections(f"{name} {subcommand_name}", subcommand, context)
        return
    description = inspect.cleandoc(command.help or "").partition("\b")[0].strip()
    usage = " ".join([name, *command.collect_usage_pieces(context)])
    options = (option for option in command.params if isinstance(option, click.Option))
    records = filter(None, (option.get_help_record(context) for option in options if not option.is_eager))
    rows = [(f"`{flags}`", meaning) for flags, meaning in records]
    table = [format_table(("Option", "Meaning"), rows)] if rows else []
    yield "\n\n".join([f"## {name}", f"`{usage}`", description, *table]) + "\n"


def generate_text() -> str:
    sections = (section for name, command in COMMANDS.items() for section in format_sections(name, command))
    return "\n".join([HEADER, *sections])


if __name__ == "__main__":
    write_page(PATH, generate_text())
