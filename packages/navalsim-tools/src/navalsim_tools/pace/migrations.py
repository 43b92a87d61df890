"""The migration chain for each of the pace tool's file formats. Chains are append-only.

To add, rename or remove a field of a saved class, append a migration to the chain of each file that contains
it. A `RunPlan` is in a report, a ladder and the log; a `Target` in a report and the targets file; and an
`Objective` in the tuning file and a checkpoint. A migration works on parsed JSON and imports none of those
classes, so changing them does not change its behaviour.

Set a field that an older match did not record to None. A metric that is None for every match is omitted, so
the report can still be compared on the others. A new metric over existing fields needs no migration. If a key
is missing, let the converter report it.
"""

from typing import Any

from navalsim_core import Migration


def _add_bin_pair(report: dict[str, Any]) -> None:
    """Default each range bin's `pair` to None, since format 1 may pool all pairs."""
    for range_bin in report.get("hits_by_range", ()):
        range_bin.setdefault("pair", None)


def _add_handling_fields(report: dict[str, Any]) -> None:
    """Add the heading, rake, drive, tack, canvas and out-of-action fields that format 2 lacks, as None."""
    new_fields = (
        *("parallel_s", "casualties", "raked_casualties", "drives", "tacks_begun", "tacks_made"),
        *("captained_action_s", "bare_poles_s", "out_of_action_s"),
    )
    for match in report.get("fights", ()):
        match.update(dict.fromkeys(new_fields))


def _add_own_captain(report: dict[str, Any]) -> None:
    """Set `own_captain` to None, since formats up to 3 had only built-in captains."""
    report["own_captain"] = None


def _add_plan_terms(parent: dict[str, Any]) -> None:
    """Set the plan's `terms` to "", since plans without it always used the launch rules."""
    parent.get("plan", {})["terms"] = ""


def _add_ruleset_fields(report: dict[str, Any]) -> None:
    """Mark a format 4 report as launch rules, adding first-broadside, spar and boarding fields as None."""
    _add_plan_terms(report)
    report["ruleset"] = "launch"
    _add_target_rules({"targets": [result["target"] for result in report.get("targets", ())]})
    new_fields = (
        *("opening_shots", "opening_hits", "masts_down", "topmasts_down", "canvas_standing"),
        *("grapples", "melee_s", "ended_by_boarding"),
    )
    for match in report.get("fights", ()):
        match.update(dict.fromkeys(new_fields))


def _add_target_rules(document: dict[str, Any]) -> None:
    for target in document.get("targets", ()):
        target.setdefault("rules", "launch")


def _add_each_conditions(document: dict[str, Any]) -> None:
    for target in document.get("targets", ()):
        target.setdefault("each_conditions", False)


def _add_weather_fields(report: dict[str, Any]) -> None:
    """Add `each_conditions`, `wears` and `carried_away`, which format 5 lacks."""
    _add_each_conditions({"targets": [result["target"] for result in report.get("targets", ())]})
    for match in report.get("fights", ()):
        match.update(wears=None, carried_away=None)


def _add_log_terms(log: dict[str, Any]) -> None:
    for entry in log.get("entries", ()):
        _add_plan_terms(entry)


def _remove_tack_cost(parent: dict[str, Any]) -> None:
    """Remove the per-tack cost that an objective of format 1 has."""
    parent.get("objective", {}).pop("tack", None)


def _add_search_grade(checkpoint: dict[str, Any]) -> None:
    _remove_tack_cost(checkpoint["search"])
    checkpoint["search"]["grade"] = "normal"


REPORT: tuple[Migration, ...] = (
    _add_bin_pair,
    _add_handling_fields,
    _add_own_captain,
    _add_ruleset_fields,
    _add_weather_fields,
)
LADDER: tuple[Migration, ...] = (_add_plan_terms,)
TARGETS: tuple[Migration, ...] = (_add_target_rules, _add_each_conditions)
LOG: tuple[Migration, ...] = (_add_log_terms,)
TUNING: tuple[Migration, ...] = (_remove_tack_cost,)
CHECKPOINT: tuple[Migration, ...] = (_add_search_grade,)
