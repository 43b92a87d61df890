"""The `navalsim-polar` command line. SciPy and Matplotlib are slow to load, so they are imported lazily."""

from collections.abc import Collection
from pathlib import Path

import click

from navalsim_core import RULESETS, NavalsimError, Rules, __version__, load_rules
from navalsim_tools.cli_base import (
    FILE,
    Decorator,
    ToolGroup,
    data_option,
    format_example,
)
from navalsim_tools.console import print_line
from navalsim_tools.data_files import DataDirectories, list_data_files, match_choice
from navalsim_tools.outputs import PLOT_SUFFIXES, write_outputs

_WIND_RANGE_KN = (1, 60)
_MAX_WINDS = 30


def _make_output_option(suffixes: Collection[str]) -> Decorator:
    def check_suffix(_context: click.Context, _option: click.Parameter, path: Path) -> Path:
        if path.suffix.lower() not in suffixes:
            raise click.BadParameter(f"{path}: end its name with {' or '.join(suffixes)}")
        return path

    help_text = f"The file to write: {', '.join(suffixes)}."
    return click.option("-o", "--output", required=True, type=FILE, callback=check_suffix, help=help_text)


_rules_option = click.option(
    "--rules",
    "ruleset",
    type=click.Choice(RULESETS, case_sensitive=False),
    help="The rule set.  [default: the first that has the class]",
)


def _load_rules_by_class(data: DataDirectories, ruleset: str | None) -> dict[str, Rules]:
    """Return the rules to measure each class under: `ruleset`, or else the first rule set that has it."""
    candidates = [load_rules(data, ruleset=name) for name in ([ruleset] if ruleset else RULESETS)]
    return {
        key: next(rules for rules in candidates if key in rules.classes) for key in candidates[-1].classes
    }


def _parse_winds(_context: click.Context, _option: click.Parameter, text: str) -> list[float]:
    low, high = _WIND_RANGE_KN
    winds = [click.FLOAT(token) for token in text.split(",")]
    if len(winds) > _MAX_WINDS or not all(low <= wind <= high for wind in winds):
        raise click.BadParameter(f"list up to {_MAX_WINDS} speeds from {low} to {high} knots, as in 10,20")
    return [round(wind, 2) for wind in winds]


@click.group(
    cls=ToolGroup,
    epilog=format_example("navalsim-polar plot -o polars.png"),
)
@click.version_option(__version__, prog_name="navalsim-polar")
def main() -> None:
    """Generate, check, plot and export the polars: each class's speed at each angle off the wind."""


@main.command("generate", epilog=format_example("navalsim-polar generate --data my-data"))
@data_option
def generate_tables(data: DataDirectories) -> None:
    """Solve the sail-force model, and rewrite each table that no longer matches its inputs."""
    from navalsim_tools.polar.tables import find_stale_tables, write_table

    stale = find_stale_tables(data, require_ratios=True)
    for rig, table in stale.items():
        print_line(f"Wrote {write_table(rig, table, data)}")
    if not stale:
        print_line("Every table already matches its inputs.")


@main.command("check", epilog=format_example("navalsim-polar check"))
@data_option
def check_tables(data: DataDirectories) -> None:
    """Exit with 1 if a table no longer matches its inputs."""
    from navalsim_tools.polar.tables import find_stale_tables

    if stale := find_stale_tables(data):
        files = ", ".join(f"polars/{rig}.json" for rig in stale)
        same_data = " with the same --data" if data else ""
        raise NavalsimError(f"{files}: speed_shares is stale; run `navalsim-polar generate`{same_data}")
    print_line("Every table matches its inputs.")


@main.command("plot", epilog=format_example("navalsim-polar plot -o polars.png"))
@_make_output_option(PLOT_SUFFIXES)
@_rules_option
@data_option
def plot_polars(output: Path, ruleset: str | None, data: DataDirectories) -> None:
    """Plot every class's polar, with its course made good and its no-go limit."""
    from navalsim_tools.polar import plots

    rules_by_class = _load_rules_by_class(data, ruleset)
    with write_outputs([output], list_data_files(data)) as [temp_path]:
        plots.plot_polars(rules_by_class).savefig(temp_path)


@main.command("tracks", epilog=format_example("navalsim-polar tracks frigate -o tracks.png"))
@click.argument("ship_class", metavar="CLASS")
@_make_output_option(PLOT_SUFFIXES)
@click.option(
    "--sail", type=click.Choice(["topsails", "full"], case_sensitive=False), default="full", show_default=True
)
@_rules_option
@data_option
def plot_tracks(ship_class: str, output: Path, sail: str, ruleset: str | None, data: DataDirectories) -> None:
    """Simulate a tack and a wear for CLASS, and plot both tracks."""
    from navalsim_tools.polar import plots

    rules_by_class = _load_rules_by_class(data, ruleset)
    with write_outputs([output], list_data_files(data)) as [temp_path]:
        key = match_choice(ship_class, rules_by_class, "class")
        plots.plot_tracks(rules_by_class[key], key, sail).savefig(temp_path)


@main.command("export", epilog=format_example("navalsim-polar export frigate -o frigate.pol"))
@click.argument("ship_class", metavar="CLASS")
@_make_output_option((".pol", ".csv"))
@click.option(
    "--winds",
    default="1,2,4,6,8,12,16,20,25,30,35,40",
    show_default=True,
    callback=_parse_winds,
    help="The columns, in knots.",
)
@_rules_option
@data_option
def export_polar(
    ship_class: str, output: Path, winds: list[float], ruleset: str | None, data: DataDirectories
) -> None:
    """Write the polar of CLASS for routing programs, with tabs in a .pol or semicolons in a .csv."""
    from navalsim_tools.polar.tables import format_routing_table

    rules_by_class = _load_rules_by_class(data, ruleset)
    delimiter = "\t" if output.suffix.lower() == ".pol" else ";"
    with write_outputs([output], list_data_files(data)) as [temp_path]:
        key = match_choice(ship_class, rules_by_class, "class")
        table = format_routing_table(rules_by_class[key], key, winds, delimiter)
        temp_path.write_bytes(table.encode())
