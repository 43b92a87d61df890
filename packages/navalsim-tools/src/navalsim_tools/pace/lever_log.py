"""The lever log, which records each lever change with its symptom, reason, and metrics before and after."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import ClassVar

from attrs import Factory, frozen

from navalsim_core import Migration, NavalsimError, Rules, data_folder, write_atomically
from navalsim_tools import json_files
from navalsim_tools.data_files import DataDirectories, get_data_path
from navalsim_tools.outputs import make_directory
from navalsim_tools.pace import migrations
from navalsim_tools.pace.levers import Levers, get_global_name, get_levers
from navalsim_tools.pace.matches.match_spec import LAUNCH
from navalsim_tools.pace.matches.run_plan import RunPlan
from navalsim_tools.pace.results.comparison import Difference


@frozen
class LeverChange:
    """A lever's old and new values. None means that a class override is absent."""

    before: float | None
    after: float | None


@frozen
class LeverLogEntry:
    when: str
    symptom: str
    reason: str
    changes: dict[str, LeverChange]
    plan: RunPlan
    before: dict[str, dict[str, float]]
    """Metric values by scenario, with the old levers."""
    after: dict[str, dict[str, float]]
    beyond_noise: dict[str, list[str]]

    def __attrs_post_init__(self) -> None:
        for name in ("symptom", "reason", "changes", "before", "after"):
            if not getattr(self, name):
                raise NavalsimError(f"{name} is empty; make entries with `navalsim-pace log`")


@frozen
class LogFile:
    MIGRATIONS: ClassVar[Sequence[Migration]] = migrations.LOG

    entries: list[LeverLogEntry] = Factory(list)


def get_log_path(data: DataDirectories) -> Path:
    """Return the path of the log to append to, which is in the last directory of `data`."""
    return get_data_path((data_folder(), *data)[-1], "pace/log.json")


def _read_entries(path: Path) -> list[LeverLogEntry]:
    return json_files.read_file(path, LogFile).entries if path.exists() else []


def replay_log(rules: Rules, data: DataDirectories) -> Levers:
    """Return the levers that result from starting at 1 and applying each directory's log in order.

    As with the data, within one directory the entries for another rule set override all the launch entries.
    """
    levers = {get_global_name(name): 1.0 for name in get_levers(rules)}
    for path in dict.fromkeys(get_log_path([directory]).resolve() for directory in (data_folder(), *data)):
        entries = [entry for entry in _read_entries(path) if entry.plan.ruleset in (LAUNCH, rules.ruleset)]
        for entry in sorted(entries, key=lambda entry: entry.plan.ruleset != LAUNCH):
            for name, change in entry.changes.items():
                levers.pop(name, None)
                levers |= {} if change.after is None else {name: change.after}
    return levers


def diff_levers(before: Levers, after: Levers) -> dict[str, LeverChange]:
    changes = {name: LeverChange(before.get(name), after.get(name)) for name in sorted(before | after)}
    return {name: change for name, change in changes.items() if change.before != change.after}


def find_errors(rules: Rules, data: DataDirectories) -> Iterator[str]:
    """Yield a message for each unlogged lever change and each violated consistency rule."""
    is_launch = rules.ruleset == LAUNCH
    prefix, option = ("", "") if is_launch else (f"{rules.ruleset}/", f" --rules {rules.ruleset}")
    for name, change in diff_levers(replay_log(rules, data), get_levers(rules)).items():
        old, new = ("not set" if value is None else f"{value:g}" for value in (change.before, change.after))
        same_data = " with the same --data" if data else ""
        hint = f"run `navalsim-pace log{option}`{same_data}"
        yield f"{prefix}levers.json: {name} is {new} but the log has it {old}; {hint}"
    yield from (line + f" (with{option})" * bool(option) for line in rules.inconsistencies())


def make_entry(
    when: str,
    symptom: str,
    reason: str,
    changes: dict[str, LeverChange],
    plan: RunPlan,
    differences: Sequence[Difference],
) -> LeverLogEntry:
    rows = {name: [diff for diff in differences if diff.scenario == name] for name in plan.scenarios}
    before = {name: {diff.metric: diff.before for diff in row} for name, row in rows.items()}
    after = {name: {diff.metric: diff.after for diff in row} for name, row in rows.items()}
    significant = {name: [diff.metric for diff in row if diff.is_significant] for name, row in rows.items()}
    return LeverLogEntry(when, symptom, reason, changes, plan, before, after, significant)


def append_entry(path: Path, entry: LeverLogEntry) -> None:
    text = json_files.serialize_file(LogFile([*_read_entries(path), entry]), depth=4)
    make_directory(path.parent)
    with write_atomically(path) as temp_path:
        temp_path.write_bytes(text.encode())
