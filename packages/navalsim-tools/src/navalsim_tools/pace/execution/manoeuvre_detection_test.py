"""The tracks are synthetic, with one sample per second, so that expected values can be counted by hand."""

import math

import numpy as np
import pytest

from navalsim_tools.pace.execution import manoeuvre_detection


def make_tracks(**columns):
    """Return track columns from `columns`, each of which has one list of samples per ship."""
    columns = {name: np.array(ships, dtype=float).T for name, ships in columns.items()}
    return {"time_s": np.arange(len(next(iter(columns.values()))), dtype=float), **columns}


def test_parallel_time_starts_at_from_s_wraps_north_and_excludes_reciprocals():
    track = make_tracks(heading_deg=[[350] * 7, [350, 350, 350, 19, 21, 170, 321]])
    assert manoeuvre_detection.compute_parallel_s(track, from_s=1.5) == 2.5


@pytest.mark.parametrize(
    ("off_wind_deg", "speeds_kn", "expected"),
    [
        ([70, 30, -30, -70], [5, 3, 1, 2], [True]),
        ([70, 30, -30, -70, -80], [5, 1, -1, -1, 1], [True]),
        ([-70, -30, 30, 70, 30, 70], [5] * 6, [True, False]),
        ([70, 30, -10, 30, 70], [5, 2, 0, -1, 1], [False]),
        ([70, 30, 90, 170, -110], [5, 0, -1, -1, 2], [False]),
        ([70, 50, 70], [5, 4, 5], []),
        ([70, 140, -140, -70], [5] * 4, []),
        ([70, 30, -30, -70], [0.5, 0, 0, 2], []),
        ([0, -30, -70], [0, -1, 2], []),
        ([70, 30, 0], [5, 3, 1], []),
        ([70, *[10] * 130], [5, *[0] * 130], [False]),
    ],
    ids=[
        "clean",
        "with sternway",
        "there but not back",
        "missed stays",
        "fell off and wore",
        "luffed",
        "wore",
        "no way on",
        "out of irons",
        "cut short",
        "hung",
    ],
)
def test_find_tacks_classifies_success_and_failure(off_wind_deg, speeds_kn, expected):
    wind_deg = np.linspace(200, 260, len(speeds_kn))
    track = make_tracks(heading_deg=[(off_wind_deg + wind_deg) % 360], speed_kn=[speeds_kn])
    track["wind_from_deg"] = wind_deg
    assert [tack.succeeded for tack in manoeuvre_detection.find_tacks(track, 0, 67, math.inf)] == expected


def test_find_tacks_ignores_samples_after_strike():
    track = make_tracks(heading_deg=[[70, 70, 30, 330, 290]], speed_kn=[[5] * 5]) | {
        "wind_from_deg": np.zeros(5)
    }
    assert not list(manoeuvre_detection.find_tacks(track, 0, 67, until_s=1))


def test_crossings_use_wind_direction_of_each_sample():
    track = make_tracks(
        heading_deg=[[70, 10, 10, 100, 100], [150, 200, 200, 260, 260]], speed_kn=[[5] * 5] * 2
    )
    track["wind_from_deg"] = np.array([0, 0, 0, 30, 30])
    assert manoeuvre_detection.count_crossings(track, 0, np.full(2, math.inf)).tolist() == [0, 0]
    assert manoeuvre_detection.count_crossings(track, 180, np.full(2, math.inf)).tolist() == [0, 1]


def test_out_of_action_time_accumulates_only_while_ally_is_engaged():
    far_m = 5000
    ally_x_m = [far_m, far_m, 0, 0, far_m, 0, 0, 0, 0, 0, 0, 0]
    straggler_x_m = [far_m, far_m, far_m, far_m, far_m, far_m, 0, far_m, far_m, far_m, far_m, far_m]
    track = make_tracks(x_m=[ally_x_m, straggler_x_m, [590] * 12], y_m=[[0] * 12] * 3)
    is_crown = np.array([True, True, False])
    assert manoeuvre_detection.compute_out_of_action_s(track, is_crown, np.full(3, math.inf)).tolist() == [
        0,
        5,
        0,
    ]
    assert manoeuvre_detection.compute_out_of_action_s(
        track, is_crown, np.array([math.inf, math.inf, 8])
    ).tolist() == [0, 3, 0]
