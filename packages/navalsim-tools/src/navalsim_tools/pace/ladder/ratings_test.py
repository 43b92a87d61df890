import numpy as np
import pytest

from navalsim_tools.pace.ladder import ratings


def compute_expected_scores(true_ratings):
    return 1 / (1 + 10 ** ((true_ratings[None, :] - true_ratings[:, None]) / 400))


def test_fit_recovers_ratings_from_expected_scores():
    true_ratings = np.array([200.0, 1000, 1400, 1010])
    assert ratings.fit_ratings(70 * compute_expected_scores(true_ratings), anchor=1) == pytest.approx(
        true_ratings
    )


def test_unbeaten_captain_has_finite_rating_and_nonzero_interval():
    scores = np.tile([[0.0, 1], [0, 0]], (10, 1, 1))
    rating = ratings.fit_ratings(ratings.sum_scores(scores), anchor=1)[0]
    low, high = ratings.compute_interval(
        rating, ratings.fit_ratings(ratings.resample_totals(scores), anchor=1)[:, 0]
    )
    assert rating == pytest.approx(1000 + 400 * np.log10(21))
    assert 1000 < low < rating < high < np.inf


def test_intervals_have_about_95_percent_coverage(monkeypatch):
    monkeypatch.setattr(ratings, "_RESAMPLES", 200)
    rng, true_ratings, covered_count = np.random.default_rng(1), np.array([1000.0, 1150, 800]), 0
    for _ in range(100):
        won = rng.random((40, 3, 3)) < compute_expected_scores(true_ratings)
        scores = (np.triu(won, 1) + np.triu(~won, 1).mT).astype(float)
        rating = ratings.fit_ratings(ratings.sum_scores(scores), anchor=0)[1]
        low, high = ratings.compute_interval(
            rating, ratings.fit_ratings(ratings.resample_totals(scores), 0)[:, 1]
        )
        covered_count += low <= true_ratings[1] <= high
    assert 88 <= covered_count <= 99
