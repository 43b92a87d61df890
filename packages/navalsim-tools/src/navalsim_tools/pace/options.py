"""Click options shared by the pace commands, and their conversion to rules, plans and worker pools."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

import click
from attrs import evolve
from click.core import ParameterSource
from rich.progress import Progress

from navalsim_core import RULESETS, NavalsimError, Rules, Setup, load_rules
from navalsim_tools.cli_base import Decorator, combine_options
from navalsim_tools.console import compile_simulation, create_progress
from navalsim_tools.data_files import DataDirectories
from navalsim_tools.pace.execution import executors
from navalsim_tools.pace.execution.match_result import MatchResult
from navalsim_tools.pace.matches.captain_specs import parse_captain
from navalsim_tools.pace.matches.match_spec import (
    FIRST_TUNING_SEED,
    LAUNCH,
    MatchSpec,
    format_query,
    parse_query,
)
from navalsim_tools.pace.matches.run_plan import RunPlan, get_pair, parse_pairs, parse_scenarios, split_list

_MAX_JOBS = 1024


def make_ruleset_option(help_text: str = f"The rule set.  [default: {LAUNCH}]") -> Decorator:
    return click.option(
        "--rules", "ruleset", type=click.Choice(RULESETS, case_sensitive=False), help=help_text
    )


def make_plan_options(seeds: int = 8, pairs: str | None = None, scenarios: str = "default") -> Decorator:
    """Return a decorator that adds the options for `load_rules_and_plan`, with the given defaults."""
    return combine_options(
        make_ruleset_option(f"The rule set.  [default: that of --link, or {LAUNCH}]"),
        click.option(
            "--seeds", type=click.IntRange(1), default=seeds, show_default=True, help="Seeds for each pair."
        ),
        click.option(
            "--first-seed", type=click.IntRange(0), default=0, show_default=True, help="The first seed."
        ),
        click.option(
            "--pairs",
            metavar="LIST",
            default=pairs,
            show_default=True,
            help="Such as frigate:brig,frigate@hard:2*brig+cutter, or mirrors.",
        ),
        click.option(
            "--link",
            "links",
            metavar="LINK",
            multiple=True,
            help="Simulate a battle link, from the standard start unless --scenarios is given.",
        ),
        click.option(
            "--scenarios",
            metavar="LIST",
            default=scenarios,
            show_default=True,
            help="Names from `navalsim-pace scenarios`, or default, actions, weathers, chases or all.",
        ),
    )


worker_options = combine_options(
    click.option("--jobs", type=click.IntRange(1, _MAX_JOBS), help="Local processes.  [default: all cores]"),
    click.option("--scheduler", metavar="ADDRESS", help="Simulate on the Dask cluster with this scheduler."),
)


captain_option = click.option(
    "--captain",
    metavar="FILE.py:NAME",
    callback=lambda _context, _option, location: None if location is None else parse_captain(location),
    help="Run this file, and let its captain sail the Crown on even seeds and the Cabal on odd ones.",
)


def load_rules_and_query(
    data: DataDirectories, ruleset: str | None, links: Sequence[str]
) -> tuple[Rules, str]:
    """Return the rules and the query string shared by `links`. A link without a rule set uses `ruleset`."""
    base_rules = load_rules(data)
    setups = [Setup.from_link(link, base_rules) for link in links] or [Setup([])]
    other = next((setup.ruleset for setup in setups if setup.ruleset != LAUNCH), None)
    if ruleset == LAUNCH and other:
        raise NavalsimError(f"--rules is {ruleset} but a link has rules={other}; leave one out")
    query, *others = {format_query(evolve(setup, ruleset=ruleset or setup.ruleset)) for setup in setups}
    if others:
        raise NavalsimError("the links differ in more than their ships and seeds; run them one at a time")
    return base_rules.under(parse_query(query).ruleset), query


def load_rules_and_plan(
    data: DataDirectories,
    ruleset: str | None,
    scenarios: str,
    pairs: str | None,
    links: Sequence[str],
    seeds: int,
    first_seed: int,
) -> tuple[Rules, RunPlan]:
    rules, query = load_rules_and_query(data, ruleset, links)
    if first_seed + seeds > FIRST_TUNING_SEED:
        raise NavalsimError(f"seeds from {FIRST_TUNING_SEED:,} up are reserved for tuning; choose lower ones")
    if links:
        scenarios = scenarios if _is_given("scenarios") else "standard"
        pairs = pairs if _is_given("pairs") else None
    selected = [] if pairs is None else parse_pairs(split_list(pairs), rules)
    selected += [get_pair(Setup.from_link(link, rules)) for link in links]
    names = parse_scenarios(split_list(scenarios), rules.ruleset)
    return rules, RunPlan(names, list(dict.fromkeys(selected)) or None, seeds, first_seed, query)


def _is_given(option: str) -> bool:
    return click.get_current_context().get_parameter_source(option) is not ParameterSource.DEFAULT


@contextmanager
def open_workers(jobs: int | None, scheduler: str | None) -> Iterator[tuple[executors.WorkerPool, Progress]]:
    if jobs and scheduler is not None:
        raise click.UsageError("--jobs counts local processes, so it cannot go with --scheduler")
    if scheduler is None:
        compile_simulation()  # once here, instead of in every worker
        factory = partial(executors.open_local, jobs)
    else:
        factory = partial(executors.open_cluster, scheduler)
    with create_progress() as progress, executors.WorkerPool(factory) as workers:
        yield workers, progress


def simulate_matches(
    variants: Sequence[Rules], specs: Sequence[MatchSpec], jobs: int | None, scheduler: str | None
) -> list[list[MatchResult]]:
    """Return the results of `specs` under each of `variants`, with one progress bar for all of them."""
    with open_workers(jobs, scheduler) as (workers, progress):
        task = progress.add_task("Simulating", total=len(variants) * len(specs))
        return [workers.run_matches(rules, specs, partial(progress.advance, task)) for rules in variants]
