"""Metrics for drills, computed from the bots' `findings`. The thresholds are tuning guesses."""

import math
from collections.abc import Callable

from navalsim_tools.pace.execution.match_result import MatchResult
from navalsim_tools.pace.matches.squadron_bots import FORM_TIMEOUT_S, LINE_BEARINGS_DEG
from navalsim_tools.pace.results.estimates import Sample, define_fraction, define_median


def _make_line_extractor(key: str) -> Callable[[MatchResult], Sample]:
    return lambda result: (
        result.findings.get(key, math.inf) <= FORM_TIMEOUT_S if result.scenario in LINE_BEARINGS_DEG else None
    )


def _make_extractor(key: str) -> Callable[[MatchResult], Sample]:
    return lambda result: result.findings.get(key)


def _is_loaded_in_time(result: MatchResult) -> Sample:
    return result.findings["loaded_at_m"] > 300 if "loaded_at_m" in result.findings else None


def _is_formed_in_time(result: MatchResult) -> Sample:
    """Return whether `formed_s` exists and is within `allowed_s`; None without `allowed_s`, as in 0.1."""
    allowed_s = result.findings.get("allowed_s")
    return None if allowed_s is None else result.findings.get("formed_s", math.inf) <= allowed_s


DRILL_METRICS = {
    "loaded_at_m": define_median(
        "Range once loaded",
        "The nearest that the enemy had come by the time a late loader's battery was ready",
        _make_extractor("loaded_at_m"),
        unit="m",
    ),
    "loaded_in_time": define_fraction(
        "Loaded beyond 300 m",
        "Drills in which a late loader was ready before the enemy came within 300 m",
        _is_loaded_in_time,
    ),
    "answered": define_fraction(
        "All answer, nearest first",
        "Drills in which every ship answered a signal, in order of range",
        _make_extractor("answered"),
    ),
    "formed": define_fraction(
        "Line formed and held",
        "Drills in which every ship was within a length of its place in 15 minutes, and stayed for 5",
        _make_line_extractor("formed_s"),
    ),
    "formed_s": define_median(
        "Time to form",
        "From the signal until every ship was in its place for good, in lines that formed",
        _make_extractor("formed_s"),
    ),
    "allowed_s": define_median(
        "Time allowed to form",
        "1.5 times what the slowest ship needs at its best gain on the flagship, plus 60 s; at most 45 min",
        _make_extractor("allowed_s"),
    ),
    "formed_in_time": define_fraction(
        "Formed in the time allowed",
        "Drills in which the line formed within its time allowed, and then held for 5 minutes",
        _is_formed_in_time,
    ),
    "reformed": define_fraction(
        "Re-formed after wearing",
        "Drills in which the line formed again within 15 minutes of the flagship's wearing, and held",
        _make_line_extractor("reformed_s"),
    ),
    "reformed_s": define_median(
        "Time to re-form",
        "From the flagship's wearing until every ship was back in its place for good",
        _make_extractor("reformed_s"),
    ),
    "line_at_m": define_median(
        "Range once in line",
        "The least range between the sides when the line formed, or 0 if it had not by 400 m",
        _make_extractor("line_at_m"),
        unit="m",
    ),
    "line_before_action": define_fraction(
        "In line beyond 400 m",
        "Drills in which every ship was in its place before an enemy was within 400 m of any",
        lambda result: result.findings["line_at_m"] > 0 if "line_at_m" in result.findings else None,
    ),
    "stopped_s": define_median(
        "Time to heave to",
        "From the signal until the ship was under 1 kn, ahead or astern, and stayed so for a minute",
        _make_extractor("stopped_s"),
    ),
    "stopped_in_time": define_fraction(
        "Hove to in 2 minutes",
        "Drills in which the time to heave to was at most 120 s",
        lambda result: (
            result.findings.get("stopped_s", math.inf) <= 120 if result.scenario == "heave-to" else None
        ),
    ),
}
