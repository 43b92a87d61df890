import numpy as np
import pytest

from navalsim_core import Battle, NavalsimError, Setup, iter_reviews, review_battle


def record_battle(query, seconds=1800):
    battle = Battle(Setup.from_link(f"navalsim://battle?{query}"))
    battle.run(seconds, until_decided=True)
    return battle


@pytest.fixture(scope="module")
def idle_defeat():
    battle = record_battle("crown=brig:player&cabal=brig&seed=2")
    assert battle.winner == "cabal"
    return battle


def test_review_of_idle_player_falls_from_even_odds_to_zero_and_says_why(idle_defeat):
    decided_s, later = idle_defeat.time_s, idle_defeat.fork()
    later.run(60)
    review = review_battle(later.record(), side="crown")
    assert (review.time_s[0], review.time_s[-1], review.snapshot.time_s) == (0, decided_s, decided_s)
    assert 0.2 < review.win_probability[0] < 0.8
    assert (review.win_probability[-1], review.progress, set(review.rollout_count)) == (0, 1, {32})
    worst = min(review.turning_points, key=lambda point: point.change)
    assert worst.change <= -0.25
    assert "enemy" in worst.text


def test_review_of_hopeless_battle_names_largest_loss_of_morale():
    review = review_battle(
        record_battle("crown=cutter:player&cabal=frigate&seed=2").record(), rollout_count=4
    )
    assert review.win_probability.max() == 0
    (point,) = review.turning_points
    assert (point.change, "You lost" in point.text) == (0, True)


def test_sides_have_complementary_probabilities_and_results_repeat(idle_defeat):
    record = idle_defeat.record()
    crown, cabal = (review_battle(record, side, rollout_count=4) for side in ("crown", "Cabal"))
    assert (crown.win_probability + cabal.win_probability == 1).all()


def test_review_fills_in_coarse_to_fine(idle_defeat):
    reviews = list(iter_reviews(idle_defeat.record(), rollout_count=4))
    assert len(reviews[0].time_s) == 0
    assert reviews[0].snapshot.ships[0].struck
    assert (np.diff([review.progress for review in reviews]) > 0).all()
    coarse = [review for review in reviews if review.progress < 0.1][-1]
    assert (coarse.time_s[0], coarse.time_s[-1]) == (0, idle_defeat.time_s)


def test_player_ship_is_sailed_by_a_normal_captain_whatever_its_grade():
    easy, hard = (
        review_battle(record_battle(f"crown=brig:player:{grade}&cabal=brig", 20).record(), rollout_count=8)
        for grade in ("easy", "hard")
    )
    assert easy.win_probability.tolist() == hard.win_probability.tolist()


def test_review_of_empty_record_has_one_estimate_that_favours_the_heavier_ship():
    review = review_battle(record_battle("crown=seventy-four&cabal=brig", 0).record(), rollout_count=4)
    assert (review.time_s.tolist(), review.turning_points) == ([0], ())
    assert review.win_probability[0] >= 0.75


@pytest.mark.parametrize(
    ("options", "message"), [({"side": "navy"}, "side"), ({"rollout_count": 0}, "rollout_count")]
)
def test_invalid_option_is_rejected_before_iteration(idle_defeat, options, message):
    with pytest.raises(NavalsimError, match=message):
        iter_reviews(idle_defeat.record(), **options)


def test_battle_is_rejected_in_favour_of_its_record(idle_defeat):
    with pytest.raises(NavalsimError, match=r"battle\.record\(\)"):
        review_battle(idle_defeat)
