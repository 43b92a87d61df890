"""Write docs/reference/pace.md from the pace tool's scenarios, metrics and targets."""

from _pages import REFERENCE, format_row, write_page

from navalsim_core import RULESETS, load_rules
from navalsim_tools.pace.matches.scenarios import DEFAULT_SCENARIOS, SCENARIOS, Scenario
from navalsim_tools.pace.results.metrics import METRICS
from navalsim_tools.pace.results.targets import Target, load_targets

PATH = REFERENCE / "pace.md"

TEMPLATE = """\
<!-- Made by scripts/docs/pace_metrics.py. Change the tool or its targets and run `nox -s docs`. -->

# Pace scenarios, measures and targets

`navalsim-pace run --scenarios all --seeds 200 --html pace.html` fights every scenario and judges each target.
With `--rules extended` it does the same for that rule set.

## Scenarios

Captains are `normal` unless a scenario says otherwise. The *challenger* is the side of the script, or of the
captain that is set against another. It is the Crown on even seeds and the Cabal on odd ones, but a weaver is
always the Crown. A *drill* ends before there is a fight to measure. A star marks the default run, and
a plus those that need the Extended rules. `actions` stands for all nine actions, which keep their own pairs.

| Scenario | What is fought | Pairs, unless `--pairs` is given | Limit, minutes |
|---|---|---|--:|
{scenarios}

## Measures

A *fraction* counts fights, a *median* is over fights, and a *rate* is a sum over all fights divided by the
sum of what it is a part of. A fight that says nothing of a measure is left out of it, and so is a drill
unless the measure is marked for drills.

| Measure | Shown as | Kind | Definition |
|---|---|---|---|
{measures}

## Targets

These are in [data/pace/targets.json](../../data/pace/targets.json). Pairs are pooled unless it says *each*.

{targets}
"""

TARGETS_TEMPLATE = """\
### {ruleset} rules

| Target | Measure | Scenarios | Pairs | Wanted |
|---|---|---|---|---|
{rows}"""


def describe_default_pairs(scenario: Scenario) -> str:
    rules = load_rules(ruleset="extended")
    pairs = scenario.pairs(rules)
    if "@" in pairs[0][0]:
        return "a frigate with each officer, against one with none"
    if len(pairs) == 1:
        return ":".join(pairs[0])
    return "mirrors" if len(pairs) == len(rules.classes) else "all"


def describe_target_pairs(target: Target) -> str:
    exclusions = f" but {', '.join(target.except_pairs)}" if target.except_pairs else ""
    approaches = ", from each side and on each hand" * target.each_approach
    return f"{'each of ' * target.each_pair}{', '.join(target.pairs) or 'all'}{exclusions}{approaches}"


def format_targets_table(ruleset: str) -> str:
    rows = [
        format_row(
            target.label,
            f"`{target.measure}`",
            ", ".join(f"`{scenario_name}`" for scenario_name in target.scenarios),
            describe_target_pairs(target),
            target.limits,
        )
        for target in load_targets(load_rules(ruleset=ruleset), ())
    ]
    return TARGETS_TEMPLATE.format(ruleset=ruleset.title(), rows="\n".join(rows))


def generate_text() -> str:
    scenarios = [
        format_row(
            f"`{name}`" + " \\*" * (name in DEFAULT_SCENARIOS) + " +" * scenario.extended,
            scenario.description + " (drill)" * scenario.drill,
            describe_default_pairs(scenario),
            f"{scenario.limit_s / 60:g}",
        )
        for name, scenario in SCENARIOS.items()
    ]
    measures = [
        format_row(
            f"`{name}`", metric.label, metric.kind + ", for drills" * metric.in_drills, metric.description
        )
        for name, metric in METRICS.items()
    ]
    targets = map(format_targets_table, RULESETS)
    return TEMPLATE.format(
        scenarios="\n".join(scenarios), measures="\n".join(measures), targets="\n\n".join(targets)
    )


if __name__ == "__main__":
    write_page(PATH, generate_text())
