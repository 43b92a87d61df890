import json
from pathlib import Path

import pytest
from attrs import evolve, frozen

from navalsim_core import NavalsimError, read_json
from navalsim_tools import json_files
from navalsim_tools.pace.execution.match_result import MatchResult
from navalsim_tools.pace.lever_log import LogFile
from navalsim_tools.pace.results.comparison import compare_results
from navalsim_tools.pace.results.estimates import Metric
from navalsim_tools.pace.results.metrics import METRICS
from navalsim_tools.pace.results.report import Report, read_report
from navalsim_tools.pace.results.targets import TargetsFile
from navalsim_tools.pace.tuning import TuningFile

RELEASED_DIRECTORY = Path(__file__).parents[5] / "checks" / "released"
FIRST_REPORT = RELEASED_DIRECTORY / "0.1" / "pace-report.json"
FILE_CLASSES = {
    "pace-report.json": Report,
    "data/pace/log.json": LogFile,
    "data/pace/targets.json": TargetsFile,
    "data/pace/tuning.json": TuningFile,
}


def is_superset(actual, expected):
    if isinstance(expected, dict):
        return all(key in actual and is_superset(actual[key], value) for key, value in expected.items())
    if isinstance(expected, list):
        return len(actual) == len(expected) and all(map(is_superset, actual, expected, strict=True))
    return actual == expected


@pytest.mark.parametrize("name", FILE_CLASSES)
def test_release_0_1_file_round_trips_to_latest_format(name, tmp_path):
    path, cls, saved_path = RELEASED_DIRECTORY / "0.1" / name, FILE_CLASSES[name], tmp_path / "again.json"
    document = json_files.read_file(path, cls)
    saved_path.write_text(json_files.serialize_file(document))
    expected = read_json(path) | {"format": len(cls.MIGRATIONS) + 1}
    if cls is TuningFile:
        del expected["objective"]["tack"]  # removed by a migration
    assert is_superset(read_json(saved_path), expected)
    assert json_files.read_file(saved_path, cls) == document


def test_old_report_omits_metrics_of_unrecorded_fields():
    results = read_report(FIRST_REPORT).fights
    available = {name for name, metric in METRICS.items() if metric.estimate(results)}
    assert {"long_lulls", "won_cheaply", "hulls_touch", "formed"} <= available
    assert not available & {
        "parallel",
        "raked",
        "beaten_drive",
        "tacks_begun",
        "bare_poles",
        "formed_in_time",
    }


def add_leaks_field(report):
    for match in report["fights"]:
        match["leaks"] = None


@frozen(kw_only=True)
class FutureResult(MatchResult):
    leaks: int | None


@frozen
class FutureReport(Report):
    MIGRATIONS = (*Report.MIGRATIONS, add_leaks_field)

    fights: list[FutureResult]


def test_old_report_compares_after_new_field_and_metric_are_added(monkeypatch, tmp_path):
    monkeypatch.setitem(
        METRICS, "leaks", Metric("Leaks a fight", "", lambda result: result.leaks, "rate", "")
    )
    old = json_files.read_file(FIRST_REPORT, FutureReport)
    path = tmp_path / "later.json"
    path.write_text(
        json_files.serialize_file(evolve(old, fights=[evolve(result, leaks=2) for result in old.fights]))
    )
    new = json_files.read_file(path, FutureReport)

    shared_count, differences = compare_results(old.fights, new.fights)
    assert shared_count == len(old.fights) == 24
    assert {diff.metric for diff in differences} & {"duration_s", "leaks"} == {"duration_s"}
    assert "leaks" in {diff.metric for diff in compare_results(new.fights, new.fights)[1]}
    with pytest.raises(NavalsimError, match="upgrade navalsim"):
        read_report(path)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        *(({"format": value}, "reads format 1 to") for value in (None, 0, True, "1", 1.5)),
        *(
            ({"hits_by_range": value}, "does not match the schema of format 1")
            for value in (None, [3], "text")
        ),
        ({"format": 2}, r"hits_by_range\[0\]: pair is missing"),
    ],
)
def test_report_not_matching_declared_format_is_rejected(tmp_path, overrides, message):
    path = tmp_path / "report.json"
    path.write_text(json.dumps(read_json(FIRST_REPORT) | overrides))
    with pytest.raises(NavalsimError, match=message):
        read_report(path)
