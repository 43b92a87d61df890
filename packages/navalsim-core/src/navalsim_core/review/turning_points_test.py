import numpy as np
import pytest

from navalsim_core import GunOrder
from navalsim_core.review.description import describe_interval
from navalsim_core.review.turning_points import select_intervals
from navalsim_core.testing.battles import create_battle, make_ship


@pytest.mark.parametrize(
    ("probabilities", "rollout_count", "expected"),
    [
        ([0.5, 0.5, 0.9, 0.9, 0.2, 0.2], 32, [(1, 2), (3, 4)]),
        ([0.5, 0.5, 0.7, 0.9, 0.92], 32, [(1, 3)]),
        ([0.5, 0.6, 0.4, 0.65, 0.45], 32, []),
        ([0.25, 0.75], 4, []),
        ([], 32, []),
    ],
)
def test_only_changes_beyond_sampling_error_are_selected(probabilities, rollout_count, expected):
    assert select_intervals(np.array(probabilities), np.full(len(probabilities), rollout_count)) == expected


def test_rake_is_described_from_each_side():
    raker = make_ship("frigate", frozen=True)
    battle = create_battle(raker, make_ship("frigate", "cabal", y_m=80, heading_deg=0, frozen=True))
    before = battle.snapshot()
    battle.command(0, GunOrder("port", "fire-at-will"))
    battle.run(45)
    interval, losses = (before, battle.snapshot(), battle.history()), battle.snapshot().ships[1].casualties
    assert losses > 1
    gain, loss = (
        describe_interval("crown", *interval, is_gain=True),
        describe_interval("cabal", *interval, is_gain=False),
    )
    assert "Your Frigate 1 raked the enemy's Frigate 2." in gain
    assert gain.endswith(f"You lost no men, and the enemy {losses}.")
    assert "The enemy's Frigate 1 raked your Frigate 2." in loss
    assert loss.endswith(f"You lost {losses} men, and the enemy none.")


def test_interval_without_events_is_described_as_manoeuvre():
    battle = create_battle(make_ship(), make_ship("brig", "cabal", y_m=2000))
    before = battle.snapshot()
    battle.run(20)
    text = describe_interval("crown", before, battle.snapshot(), battle.history(), is_gain=False)
    assert text == "The enemy gained the better position."
