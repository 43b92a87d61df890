"""The `navalsim-pace` command line. Each worker process re-imports it, so slow imports are deferred."""

from datetime import date
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import click

from navalsim_core import GRADES, RULESETS, NavalsimError, Rules, __version__, load_rules
from navalsim_tools import json_files
from navalsim_tools.cli_base import DIRECTORY, FILE, ToolGroup, data_option, format_example
from navalsim_tools.console import print_line
from navalsim_tools.data_files import DataDirectories, list_data_files, match_choice
from navalsim_tools.outputs import check_no_overwrite, to_shareable_path, write_outputs
from navalsim_tools.pace import captains, lever_log, options
from navalsim_tools.pace.execution.runner import MatchRunner
from navalsim_tools.pace.ladder.command import run_ladder
from navalsim_tools.pace.levers import apply_levers, get_levers
from navalsim_tools.pace.matches.captain_specs import UserCaptainSpec, get_captain_files, get_label
from navalsim_tools.pace.matches.match_spec import LAUNCH
from navalsim_tools.pace.matches.run_plan import RunPlan, parse_pair, split_list
from navalsim_tools.pace.matches.scenarios import DEFAULT_SCENARIOS, SCENARIOS
from navalsim_tools.pace.output import terminal
from navalsim_tools.pace.results import comparison
from navalsim_tools.pace.results.report import Report, read_report
from navalsim_tools.pace.results.targets import Target, load_targets
from navalsim_tools.pace.sweep.command import run_sweep


@click.group(
    cls=ToolGroup,
    epilog=format_example("navalsim-pace run --html pace.html"),
)
@click.version_option(__version__, prog_name="navalsim-pace")
def main() -> None:
    """Simulate battles without graphics, and measure their pace and the captains' performance."""


main.add_command(run_ladder)
main.add_command(run_sweep)


@main.command(
    "run",
    epilog=format_example(
        "navalsim-pace run --seeds 100 --pairs frigate:frigate --scenarios standard --json pace.json"
    ),
)
@options.make_plan_options()
@options.captain_option
@options.worker_options
@data_option
@click.option("--json", "json_path", type=FILE, help="Write the report, with every fight.")
@click.option("--html", "html_path", type=FILE, help="Write one page with plots and tracks.")
@click.option(
    "--tracks",
    type=click.IntRange(1, 1000),
    default=12,
    show_default=True,
    help="Duels of each scenario whose tracks the page shows.",
)
@click.option("--every-pair", is_flag=True, help="Print each scenario by pair, and not just the first.")
@click.option("--strict", is_flag=True, help="Exit with 1 if a target is missed.")
def run_report(
    captain: UserCaptainSpec | None,
    jobs: int | None,
    scheduler: str | None,
    data: DataDirectories,
    json_path: Path | None,
    html_path: Path | None,
    tracks: int,
    every_pair: bool,
    strict: bool,
    **plan_options: Any,
) -> None:
    """Simulate each pair of classes, or of squadrons, over fixed seeds, and print a report."""
    if captain and strict:
        raise click.UsageError("--strict cannot go with --captain: targets are for the built-in captain")
    rules, plan = options.load_rules_and_plan(data, **plan_options)
    targets = [] if captain else load_targets(rules, data)
    if json_path and html_path and json_path.resolve() == html_path.resolve():
        raise click.UsageError("--json and --html name the same file")
    outputs = [path for path in (json_path, html_path) if path]
    with write_outputs(outputs, list_data_files(data) + get_captain_files(captain)) as temp_paths:
        report = _simulate_plan(plan, rules, targets, jobs, scheduler, captain)
        if json_path:
            temp_paths[0].write_bytes(json_files.serialize_file(report).encode())
        if html_path:
            from navalsim_tools.pace.output.page import render_report_page

            page = render_report_page(report, MatchRunner(rules), data, tracks, captain)
            temp_paths[-1].write_bytes(page.encode())
    terminal.print_tables(*terminal.build_report_tables(report, every_pair))
    if report.challenger_note:
        print_line("")
        print_line(report.challenger_note)
    if strict and (missed := sum(not verdict.met for verdict in report.targets)):
        raise click.ClickException(f"{missed} of {len(report.targets)} targets missed")


def _simulate_plan(
    plan: RunPlan,
    rules: Rules,
    targets: list[Target],
    jobs: int | None,
    scheduler: str | None,
    captain: UserCaptainSpec | None = None,
) -> Report:
    [results] = options.simulate_matches([rules], plan.list_matches(rules, captain), jobs, scheduler)
    return Report.from_results(plan, rules, results, targets, get_label(captain) if captain else None)


@main.command(
    "compare", epilog=format_example("navalsim-pace compare before.json after.json --html changes.html")
)
@click.argument("before", type=FILE)
@click.argument("after", type=click.Path(path_type=Path))
@click.option("--html", "html_path", type=FILE, help="Write one page that marks what moved.")
@options.worker_options
def compare_reports(
    before: Path, after: Path, html_path: Path | None, jobs: int | None, scheduler: str | None
) -> None:
    """Show which levers differ between two reports, and which differences in their results are significant.

    Fights are paired by scenario, classes and seed, and those in only one report are omitted. AFTER may
    instead be a data directory, with which the fights of BEFORE are re-simulated under the same rule set.
    """
    old, inputs = read_report(before), [before, after, *list_data_files([after])]
    if old.own_captain is not None and after.is_dir():
        raise NavalsimError(
            f"{before}: its user captain cannot be re-simulated; make AFTER with `run --captain --data`"
        )
    with write_outputs([html_path] if html_path else [], inputs) as temp_paths:
        if after.is_dir():
            new = _simulate_plan(old.plan, load_rules(after).under(old.ruleset), [], jobs, scheduler)
        else:
            new = read_report(after)
        changes = comparison.compare_parameters(old, new)
        compared = comparison.compare_results(old.fights, new.fights)
        if html_path:
            from navalsim_tools.pace.output.page import render_comparison_page

            names = [
                f"{to_shareable_path(path)} ({report.ruleset.title()} rules)"
                for path, report in ((before, old), (after, new))
            ]
            page = render_comparison_page(names, changes, *compared)
            temp_paths[0].write_bytes(page.encode(errors="replace"))
    if old.plan.terms != new.plan.terms:
        old_query, new_query = (report.plan.terms or "rules=launch" for report in (old, new))
        print_line(f"Before has {old_query}, and after has {new_query}.")
    terminal.print_tables(
        *terminal.build_parameter_tables(changes), *terminal.build_comparison_tables(*compared)
    )


@main.command(
    "log", epilog=format_example('navalsim-pace log --symptom "Fights drag" --reason "Slow reloads"')
)
@click.option("--symptom", required=True, help="What was wrong in play.")
@click.option("--reason", required=True, help="Why this change answers it.")
@options.make_plan_options()
@options.worker_options
@data_option
def log_levers(
    symptom: str,
    reason: str,
    jobs: int | None,
    scheduler: str | None,
    data: DataDirectories,
    **plan_options: Any,
) -> None:
    """Log a change to the levers, with the pace before and after.

    Edit levers.json first. This simulates the same seeds with the last logged levers and with the new ones,
    and appends an entry to pace/log.json in the data directory.
    """
    if not (symptom.strip() and reason.strip()):
        raise click.UsageError("--symptom and --reason must not be blank")
    rules, plan = options.load_rules_and_plan(data, **plan_options)
    logged = lever_log.replay_log(rules, data)
    if not (changes := lever_log.diff_levers(logged, get_levers(rules))):
        raise NavalsimError("the levers match the log; change levers.json first")
    variants = apply_levers(rules, logged), rules
    before, after = options.simulate_matches(variants, plan.list_matches(rules), jobs, scheduler)
    match_count, differences = comparison.compare_results(before, after)
    today = str(date.today())
    entry = lever_log.make_entry(today, symptom.strip(), reason.strip(), changes, plan, differences)
    lever_log.append_entry(lever_log.get_log_path(data), entry)
    terminal.print_tables(*terminal.build_comparison_tables(match_count, differences))
    print_line(f"Logged {', '.join(changes)} in {lever_log.get_log_path(data)}")


@main.command("check", epilog=format_example("navalsim-pace check"))
@options.make_ruleset_option(f"The rule set.  [default: all of them, or with --data, {LAUNCH}]")
@data_option
def check_levers(ruleset: str | None, data: DataDirectories) -> None:
    """Exit with 1 if a lever change is not logged, or a consistency rule is violated."""
    base_rules, errors = load_rules(data), list[str]()
    for rules in map(base_rules.under, [ruleset or LAUNCH] if ruleset or data else RULESETS):
        load_targets(rules, data)
        errors += lever_log.find_errors(rules, data)
    for error in errors:
        print_line(error, err=True)
    if errors:
        raise SystemExit(1)
    print_line("The levers match the log, and the consistency rules hold.")


@main.command("tune", epilog=format_example("navalsim-pace tune -o tuned --generations 20 --grade hard"))
@click.option("-o", "--output", type=DIRECTORY, required=True, help="Where to write the captain.")
@click.option("--generations", type=click.IntRange(1), default=20, show_default=True, help="The total.")
@click.option(
    "--population", type=click.IntRange(4, 1000), default=12, show_default=True, help="Candidates in each."
)
@click.option(
    "--fights", type=click.IntRange(1, 10_000), default=40, show_default=True, help="For each candidate."
)
@click.option(
    "--stats", metavar="LIST", help="The captain's stats to tune.  [default: as in pace/tuning.json]"
)
@click.option(
    "--grade",
    type=click.Choice(GRADES, case_sensitive=False),
    default=captains.DEFAULT_GRADE,
    show_default=True,
    help="The grade to tune. The others take normal's value wherever they have none.",
)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True, help="The search's seed.")
@options.make_ruleset_option()
@options.worker_options
@data_option
def tune_captain(
    output: Path,
    generations: int,
    stats: str | None,
    grade: str,
    ruleset: str | None,
    jobs: int | None,
    scheduler: str | None,
    data: DataDirectories,
    **search_options: int,
) -> None:
    """Tune the captain by self-play, with CMA-ES.

    After each generation the output directory holds the best captain so far, ready for --data. Repeat the
    command to resume after an interrupt, or to continue with more --generations.
    """
    from navalsim_tools.pace import tuning

    rules = load_rules(data).under(ruleset or LAUNCH)
    if stats is None:
        stat_names = tuning.load_default_stats(rules, data, grade)
    else:
        stat_names = captains.parse_stat_names(split_list(stats), rules, grade)
    config = tuning.SearchConfig(
        stat_names, tuning.load_tuning(data).objective, grade=grade, **search_options
    )
    check_no_overwrite([output / "captain.json"], list_data_files(data))
    tuner, batch_size = tuning.Tuner(rules, config, output), config.population * config.fights
    with options.open_workers(jobs, scheduler) as (workers, progress):
        task = progress.add_task(
            "Tuning", total=generations * batch_size, completed=tuner.generation_count * batch_size
        )
        while tuner.generation_count < generations:
            losses = tuner.run_generation(workers, partial(progress.advance, task), str(date.today()))
            # `print` writes above the progress bar, whereas `print_line` would overwrite it.
            summary = f"mean loss {fmean(losses):.3f}, least {min(losses):.3f}"
            print(f"Generation {tuner.generation_count}: {summary}", flush=True)
    for stat, value in tuner.best:
        print_line(f"{stat} = {value:g}")
    scenario = {"easy": "normal-easy", "hard": "hard-normal"}.get(grade, "hand-set")
    scenario += f" --rules {rules.ruleset}" * (rules.ruleset != LAUNCH)
    print_line(f"Wrote {output / 'captain.json'}. Try it with `run --scenarios {scenario} --data DIR`.")


@main.command(
    "record",
    epilog=format_example(
        "navalsim-pace record standard frigate:brig 3 -o fight.json && navalsim replay fight.json"
    ),
)
@click.argument("scenario")
@click.argument("pair")
@click.argument("seed", type=click.IntRange(0, 2**32 - 1))
@click.option("-o", "--output", type=FILE, required=True, help="Where to save the record.")
@options.make_ruleset_option(f"The rule set.  [default: that of --link, or {LAUNCH}]")
@click.option("--link", metavar="LINK", help="Take all but the ships and the seed from a battle link.")
@options.captain_option
@data_option
def record_match(
    scenario: str,
    pair: str,
    seed: int,
    output: Path,
    ruleset: str | None,
    link: str | None,
    captain: UserCaptainSpec | None,
    data: DataDirectories,
) -> None:
    """Save one fight of a report as a record that the game can replay."""
    rules, query = options.load_rules_and_query(data, ruleset, [] if link is None else [link])
    check_no_overwrite([output], list_data_files(data) + get_captain_files(captain))
    plan = RunPlan([match_choice(scenario, SCENARIOS, "scenario")], [parse_pair(pair, rules)], 1, seed, query)
    [spec] = plan.list_matches(rules, captain)
    match = MatchRunner(rules).run_match(spec)
    match.battle.record().save(output)
    result = match.result
    print_line(f"Wrote {output}: {result.outcome} after {result.duration_s:g} s, digest {result.digest}")


@main.command("scenarios", epilog=format_example("navalsim-pace scenarios"))
def list_scenarios() -> None:
    """List the scenarios. A star marks those of the default run, and a plus those for --rules extended."""
    for name, scenario in SCENARIOS.items():
        marker = "*" if name in DEFAULT_SCENARIOS else "+" if scenario.extended else " "
        print_line(f"{marker} {name:<23} {scenario.description}")
