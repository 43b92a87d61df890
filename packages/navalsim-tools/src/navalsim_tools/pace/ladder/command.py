"""The `navalsim-pace ladder` command, and its terminal tables."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
from rich.table import Table

from navalsim_tools import json_files
from navalsim_tools.cli_base import FILE, data_option, format_example
from navalsim_tools.data_files import DataDirectories, list_data_files
from navalsim_tools.outputs import write_outputs
from navalsim_tools.pace import options
from navalsim_tools.pace.ladder import schedule
from navalsim_tools.pace.ladder.standings import LadderMatchResult, Standings
from navalsim_tools.pace.matches.captain_specs import get_captain_files
from navalsim_tools.pace.output import terminal
from navalsim_tools.pace.output.terminal import fit_tables, format_estimate
from navalsim_tools.pace.results.metrics import METRICS


def build_ladder_tables(standings: Standings) -> Iterator[Table]:
    yield from fit_tables(
        f"Ratings, with 95% intervals, under the {standings.plan.ruleset.title()} rules",
        ["Captain", "Rating", "Interval", "Fights"],
        [
            [
                label,
                f"{rating.value:.0f}",
                "fixed" if label == standings.anchor else f"{rating.low:.0f} to {rating.high:.0f}",
                f"{rating.fights:,}",
            ]
            for label, rating in standings.ratings.items()
        ],
    )
    metric = METRICS["challenger_wins"]
    yield from fit_tables(
        "Pairings; a draw scores half",
        ["Captain", "Against", "Won", "Drawn", "Lost", "Score"],
        [
            [
                pairing.captain,
                pairing.opponent,
                *map(str, (pairing.won, pairing.drawn, pairing.lost)),
                format_estimate(metric, pairing.score),
            ]
            for pairing in standings.pairings
        ],
        key_count=2,
    )


@click.command(
    "ladder", epilog=format_example("navalsim-pace ladder examples/own_captain.py:captain --json ladder.json")
)
@click.argument("captains", nargs=-1)
@click.option("--no-grades", is_flag=True, help="Rate only the captains named.")
@options.make_plan_options(seeds=50, pairs="frigate:frigate", scenarios="standard")
@options.worker_options
@data_option
@click.option("--json", "json_path", type=FILE, help="Write the standings, with every fight.")
def run_ladder(
    captains: tuple[str, ...],
    no_grades: bool,
    jobs: int | None,
    scheduler: str | None,
    data: DataDirectories,
    json_path: Path | None,
    **plan_options: Any,
) -> None:
    """Rate CAPTAINS by playing every two of them against each other, on both sides and on the same seeds.

    Each is a grade, or your own captain as FILE.py:NAME, which executes that file. All three grades are added
    unless you name one.
    """
    rules, plan = options.load_rules_and_plan(data, **plan_options)
    entrants = schedule.parse_captains(captains, not no_grades)
    matches = schedule.build_schedule(entrants, plan, rules)
    inputs = list_data_files(data) + get_captain_files(*entrants.values())
    with write_outputs([json_path] if json_path else [], inputs) as temp_paths:
        [results] = options.simulate_matches([rules], [match.spec for match in matches], jobs, scheduler)
        outcomes = list(map(LadderMatchResult.from_match, matches, results, strict=True))
        standings = Standings.from_results(plan, outcomes)
        if json_path:
            temp_paths[0].write_bytes(json_files.serialize_file(standings).encode())
    terminal.print_tables(*build_ladder_tables(standings))
