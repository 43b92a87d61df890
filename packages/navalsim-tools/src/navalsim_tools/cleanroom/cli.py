"""The `navalsim-cleanroom` command line."""

from pathlib import Path

import click

from navalsim_core import __version__
from navalsim_tools.cleanroom import checks
from navalsim_tools.cleanroom import checks as allowlist
from navalsim_tools.cleanroom.words import hash_name
from navalsim_tools.cli_base import ToolCommand, format_example, make_data_option
from navalsim_tools.console import print_line
from navalsim_tools.data_files import DataDirectories

_DIRECTORY = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command(
    cls=ToolCommand,
    epilog=format_example("navalsim-cleanroom --against ../reference"),
)
@click.argument("root", type=_DIRECTORY, default=".")
@click.option(
    "--against", type=_DIRECTORY, metavar="DIR", help="Also compare the numbers with this directory's."
)
@make_data_option("The data to check, in order.  [default: ROOT/data]", _DIRECTORY)
@click.option("--hash", "name", metavar="NAME", help="Print a name's entry for the list of other games.")
@click.version_option(__version__, prog_name="navalsim-cleanroom")
def main(root: Path, against: Path | None, data: DataDirectories, name: str | None) -> None:
    """Check the project in ROOT, by default the current directory, for forbidden words and uncited values.

    A ship must be called "it", no other game may be named, real ships may appear only in citations, and each
    value must be cited or marked. Exits with 1 on any hit not listed in cleanroom-accepted.txt, or on a stale
    entry in that file.
    """
    if name is not None:
        print_line(hash_name(name))
        return
    result = checks.run_checks(root, data, against)
    for violation in result.violations:
        print_line(str(violation))
    print_line(
        f"Files: {result.file_count}. Hits: {len(result.violations)}. "
        f"Cleared by {allowlist.ALLOWLIST_NAME}: {result.suppressed_count}."
    )
    if result.violations:
        raise SystemExit(1)
