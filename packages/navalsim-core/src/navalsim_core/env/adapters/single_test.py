import math

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

from navalsim_core import Battle, Helm, NavalsimError
from navalsim_core.env import gym_env
from navalsim_core.testing.environments import DUEL, MELEE, encode_action, make_parallel_env


def test_passes_check_env():
    check_env(gym_env(DUEL))


def test_gymnasium_make_accepts_battle_id():
    env = gymnasium.make("navalsim_core.env:navalsim/Battle-v1", setup_or_link=DUEL, time_limit_s=1)
    env.reset(seed=0)
    assert env.step(encode_action())[2:4] == (False, True)
    check_env(gymnasium.make(env.spec, time_limit_s=60).unwrapped)


def test_observations_match_parallel_env():
    single, parallel = gym_env(DUEL), make_parallel_env(DUEL)
    single.reset(seed=3)
    parallel.reset(seed=3)
    single.action_space.seed(0)
    for _ in range(30):
        sampled_action = single.action_space.sample()
        assert (
            single.step(sampled_action)[0] == parallel.step({"crown_0": sampled_action})[0]["crown_0"]
        ).all()


def test_step_outside_episode_requires_reset():
    env = gym_env(DUEL, time_limit_s=1)
    with pytest.raises(NavalsimError, match="call reset"):
        env.step(encode_action())
    env.reset(seed=0)
    env.step(encode_action())
    with pytest.raises(NavalsimError, match="call reset"):
        env.step(encode_action())


def test_unsupported_arguments_name_the_alternative():
    with pytest.raises(NavalsimError, match="not 3; use parallel_env"):
        gym_env(MELEE)
    with pytest.raises(NavalsimError, match='pass "human" or "rgb_array_list" to gymnasium'):
        gym_env(DUEL, render_mode="human")


def test_reward_may_return_scalar():
    env = gym_env(DUEL, reward=lambda before, after: env.battle.snapshot().ships[0].speed_kn)
    env.reset(seed=0)
    assert env.step(encode_action())[1] == env.battle.snapshot().ships[0].speed_kn


def test_reward_with_wrong_shape_is_rejected():
    env = gym_env(DUEL, reward=lambda before, after: after.observation)
    env.reset(seed=0)
    with pytest.raises(NavalsimError, match="a number for each row"):
        env.step(encode_action())


@pytest.mark.parametrize("value", [None, float("nan"), float("inf")])
def test_non_finite_reward_is_rejected(value):
    env = gym_env(DUEL, reward=lambda before, after: value)
    env.reset(seed=0)
    with pytest.raises(NavalsimError, match="finite numbers"):
        env.step(encode_action())


def test_opponent_matches_appointed_captain_and_replays():
    def steer_by_range(snapshot, ship_index):
        return [Helm(math.sin(snapshot.ranges_m(ship_index)[0]))]

    env = gym_env(
        "navalsim://battle?crown=brig:player,brig&cabal=brig,brig", opponent=steer_by_range, decision_s=5
    )
    env.reset(seed=0)
    for _ in range(6):
        env.step(encode_action())
    battle, replay = Battle(env.battle.setup), Battle.replay(env.battle.record())
    battle.appoint(2, steer_by_range), battle.appoint(3, steer_by_range)
    battle.run(seconds=30), replay.run(seconds=30)
    assert battle.digest() == replay.digest() == env.battle.digest()


def test_opponent_accepts_grade():
    env = gym_env("navalsim://battle?crown=brig:player,brig&cabal=brig", opponent=" Hard")
    env.reset(seed=0)
    assert [ship_setup.grade for ship_setup in env.battle.setup.ships] == ["normal", "normal", "hard"]
