"""Runs every clean-room rule on one project, and applies the allowlist in cleanroom-accepted.txt."""

from collections.abc import Collection, Iterator
from pathlib import Path

from attrs import frozen

from navalsim_core import RULESETS, NavalsimError, Rules, load_rules
from navalsim_tools.cleanroom import reference
from navalsim_tools.cleanroom.project import Violation, is_json, read_directory, read_project
from navalsim_tools.cleanroom.reference import ProjectNumbers
from navalsim_tools.cleanroom.words import check_words
from navalsim_tools.data_files import DataDirectories

ALLOWLIST_NAME = "cleanroom-accepted.txt"

_ALLOWABLE_RULES = ("pronoun", "real-ship", *reference.RULES)
_ENTRY_FORMAT = "RULE | FILE | SUBJECT | SOURCE"


def parse_allowlist(text: str, sources: Collection[str]) -> Iterator[Violation]:
    for line_number, line in enumerate(text.splitlines(), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        location, fields = f"{ALLOWLIST_NAME}:{line_number}", [field.strip() for field in line.split("|")]
        if len(fields) != len(_ENTRY_FORMAT.split("|")):
            raise NavalsimError(f"{location}: write an entry as {_ENTRY_FORMAT}")
        rule, file, subject, source = fields
        if rule.lower() not in _ALLOWABLE_RULES:
            raise NavalsimError(f"{location}: RULE must be one of {', '.join(_ALLOWABLE_RULES)}")
        if source.upper() not in sources:
            raise NavalsimError(f"{location}: {source[:60]!r} is not in sources.json; add it there")
        subject = subject if rule.lower() in reference.RULES else subject.lower()
        yield Violation(rule.lower(), file.replace("\\", "/"), subject, line=line_number)


def make_stale_violation(entry: Violation) -> Violation:
    subject = f"{entry.rule} | {entry.file} | {entry.subject}"
    return Violation("stale", ALLOWLIST_NAME, subject, "it matches no violation; remove it", entry.line)


_NON_RULE_DIRECTORIES = ("pace", "schemas")
_UNREADABLE_ADVICE = "it is not text, an image, audio or a font; save it as UTF-8, or have git ignore it"


@frozen
class CheckResult:
    file_count: int
    violations: list[Violation]
    """The violations that the allowlist does not suppress."""
    suppressed_count: int


def run_checks(root: Path, data: DataDirectories = (), reference_root: Path | None = None) -> CheckResult:
    data = data or [root / "data"]
    data_files = dict(_read_data_files(root, data))
    contents = read_project(root) | data_files
    if reference_root and (prefix := _get_relative_path(root, reference_root)):
        contents = {name: text for name, text in contents.items() if not name.startswith(f"{prefix}/")}
    files = {name: text or "" for name, text in contents.items()}
    allowlist_text = files.pop(ALLOWLIST_NAME, "")

    try:  # core rejects any value that has no mark or listed source
        rulesets = list(map(load_rules(data).under, RULESETS))
    except NavalsimError as error:
        file, _, message = str(error).partition(": ")
        return CheckResult(len(files), [Violation("provenance", file, "refused", message)], 0)
    violations = [
        Violation("unreadable", name, "its bytes", _UNREADABLE_ADVICE)
        for name, text in contents.items()
        if text is None
    ]
    violations += [violation for rules in rulesets for violation in _check_polar_inputs(rules)]
    sources = {key.upper() for rules in rulesets for key in rules.data()["sources"]["sources"]}
    for name, text in files.items():
        violations += check_words(name, text, sources)
    allowlist_violations = check_words(ALLOWLIST_NAME, allowlist_text, sources)
    violations += [violation for violation in allowlist_violations if violation.rule == "other-game"]

    numbers = ProjectNumbers(
        {name: text for name, text in data_files.items() if text and _is_rules_file(name)},
        {name: text for name, text in files.items() if not is_json(name)},
    )
    if reference_root:
        if not (reference := read_directory(reference_root)):
            raise NavalsimError(f"{reference_root}: --against contains no text files")
        violations += numbers.find_matches(reference)

    entries = set(parse_allowlist(allowlist_text, sources))
    # Without a reference, an entry for a number is stale if that number has changed or been removed.
    current = set(violations) | (set() if reference_root else numbers.get_possible_violations())
    remaining = [violation for violation in violations if violation not in entries]
    remaining += map(make_stale_violation, entries - current)
    unique = {(violation, violation.line): violation for violation in remaining}.values()
    ordered = sorted(unique, key=lambda violation: (violation.file, violation.line or 0, violation))
    return CheckResult(len(files), ordered, len(entries & set(violations)))


def _read_data_files(root: Path, data: DataDirectories) -> Iterator[tuple[str, str | None]]:
    for directory in data:
        if not directory.is_dir():
            raise NavalsimError(f"{directory}: is not a directory; check ROOT, or give --data")
        is_ambiguous = sum(other.name == directory.name for other in data) > 1
        label = directory.as_posix() if is_ambiguous else directory.name
        prefix = _get_relative_path(root, directory) or label
        for name, text in read_project(directory).items():
            yield f"{prefix}/{name}".removeprefix("./"), text


def _is_rules_file(file: str) -> bool:
    return is_json(file) and Path(file).parent.name not in _NON_RULE_DIRECTORIES


def _check_polar_inputs(rules: Rules) -> Iterator[Violation]:
    for rig, polar in rules.data()["polars"].items():
        if not polar["inputs"]:
            advice = "a table cites nothing itself, so it needs the inputs that it was generated from"
            yield Violation("provenance", f"polars/{rig}.json", "inputs", advice)


def _get_relative_path(root: Path, directory: Path) -> str | None:
    root, directory = root.resolve(), directory.resolve()
    return directory.relative_to(root).as_posix() if directory.is_relative_to(root) else None
