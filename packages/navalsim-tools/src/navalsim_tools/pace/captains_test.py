import pytest

from navalsim_core import NavalsimError, NavalsimWarning, load_rules
from navalsim_tools.pace import captains, tuning
from navalsim_tools.testing.pace import get_captain_stat_names, make_guess, write_data


def test_grade_values_override_default_values():
    rules = load_rules(
        {
            "captain": {
                "stats": {"interval_yd": make_guess(140)},
                "grades": {"hard": {"interval_yd": make_guess(120)}},
            }
        }
    )
    assert [
        captains.get_stat_values(rules, grade)["interval_yd"]["base"] for grade in ("normal", "hard")
    ] == [140, 120]
    flat = captains.flatten_stats(rules)
    assert (flat["interval_yd"], flat["hard.interval_yd"]) == (140, 120)


def test_retired_stat_is_skipped_in_tuning_file_and_rejected_as_argument(tmp_path):
    data = [write_data(tmp_path, "pace/tuning.json", stats=[" Whimsy", *get_captain_stat_names()])]
    with pytest.warns(NavalsimWarning, match="whimsy is retired"):
        assert tuning.load_default_stats(load_rules(), data, "normal") == sorted(get_captain_stat_names())
    with pytest.raises(NavalsimError, match="unknown captain's stat 'whimsy'"):
        captains.parse_stat_names(["whimsy"], load_rules(), "normal")


def test_tuning_file_with_too_few_stats_falls_back_to_built_in(tmp_path):
    rules = load_rules()
    data = [write_data(tmp_path, "pace/tuning.json", stats=["whimsy", *get_captain_stat_names(1)])]
    with pytest.warns(NavalsimWarning):
        assert tuning.load_default_stats(rules, data, "normal") == tuning.load_default_stats(
            rules, (), "normal"
        )
