import pickle

import numpy as np
import pytest
from attrs import evolve

from navalsim_core import Battle, CaptainError, NavalsimError, Setup, Signal
from navalsim_core.env import as_captain, gym_env
from navalsim_core.testing.environments import DUEL, encode_action

WEIGHTS = np.random.default_rng(0).normal(size=(12, 223))


def hash_to_action(observation):
    """A policy whose action changes with any change in `observation`."""
    sizes = [6, 4, 4, 4, 6, 6, 3, 7] + [4, 4, 3, 3] * (len(observation) > 114)
    return (1e6 * WEIGHTS[: len(sizes), : len(observation)] @ observation).astype(int) % sizes


@pytest.mark.parametrize(("decision_s", "ruleset"), [(1, "launch"), (3, "launch"), (2, "extended")])
def test_policy_captain_matches_agent(decision_s, ruleset):
    options = {"version": 1, "decision_s": decision_s, "ruleset": ruleset}
    env = gym_env(DUEL, **options, opponent=lambda snapshot, ship: None)
    observation, _ = env.reset(seed=1)
    own, enemy = env.battle.setup.ships
    battle = Battle(evolve(env.battle.setup, ships=[evolve(own, commander="npc"), enemy]))
    battle.appoint(0, pickle.loads(pickle.dumps(as_captain(hash_to_action, **options))))
    battle.appoint(1, lambda snapshot, ship: None)
    for _ in range(40):
        observation, *_ = env.step(hash_to_action(observation))
    battle.run(seconds=40 * decision_s)
    expected, actual = (source.snapshot().ships[0] for source in (env.battle, battle))
    assert evolve(actual, commander="player") == expected


@pytest.mark.parametrize(
    ("policy_ruleset", "battle_ruleset", "width"), [("launch", "extended", 114), ("extended", "launch", 223)]
)
def test_observation_width_follows_training_ruleset(policy_ruleset, battle_ruleset, width):
    widths = set()
    battle = Battle(Setup.from_link(f"navalsim://battle?crown=brig&cabal=brig&rules={battle_ruleset}"))
    battle.appoint(
        0,
        as_captain(
            lambda observation: widths.add(len(observation)) or hash_to_action(observation),
            ruleset=policy_ruleset,
        ),
    )
    battle.run(seconds=10)
    assert widths == {width}


def test_non_flagship_signal_is_ignored():
    battle = Battle(Setup.from_link("navalsim://battle?crown=brig,brig&cabal=brig"))
    for ship_index, name in enumerate(["line-ahead", "heave-to"]):
        battle.appoint(
            ship_index, as_captain(lambda observation, name=name: encode_action(signal=Signal(name)))
        )
    battle.run(seconds=2)
    assert battle.snapshot().squadron("crown").signal == "line-ahead"


def test_invalid_policy_version_and_action_are_rejected():
    with pytest.raises(NavalsimError, match="policy must be a function"):
        as_captain("policy.zip")
    with pytest.raises(NavalsimError, match="unknown version 7"):
        as_captain(hash_to_action, version=7)
    env = gym_env(DUEL, opponent=as_captain(lambda observation: (encode_action(), None)))
    env.reset()
    with pytest.raises(CaptainError, match=r"ship 1's captain.*integers of shape \(8,\)"):
        env.step(encode_action())
