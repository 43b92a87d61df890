import contextlib
import os
import pickle
import subprocess
import sys
from functools import partial

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import RecordEpisodeStatistics

from navalsim_core import GunOrder, Helm, Modifier, NavalsimError, Setup
from navalsim_core.env import gym_env, vector_env
from navalsim_core.testing.battles import load_fixed_rules, make_ship
from navalsim_core.testing.environments import (
    DUEL,
    LOW_MORALE,
    MELEE,
    create_alongside_setup,
    encode_action,
    make_parallel_env,
)

FIRE_ACTION = encode_action(port=GunOrder("port", "fire-at-will"))


def assert_matches_parallel_envs(setup, battle_count, step_count, policy, threads=2, **options):
    """Assert that a vector environment equals `battle_count` parallel ones. Return the termination count."""
    references = [make_parallel_env(setup, **options) for _ in range(battle_count)]
    rows = [(env, agent) for env in references for agent in env.possible_agents]
    termination_count = 0
    with contextlib.closing(vector_env(setup, len(rows), threads=threads, **options)) as batch:
        batch.action_space.seed(0)
        initial = {env: env.reset(seed=5 + battle_index)[0] for battle_index, env in enumerate(references)}
        assert np.array_equal(batch.reset(seed=5)[0], [initial[env][agent] for env, agent in rows])
        for _ in range(step_count):
            actions = policy(batch)
            *columns, infos = batch.step(actions)
            assert all(env.battle for env in references)  # which makes each a real Battle
            acted = [agent in env.agents for env, agent in rows]
            results = {
                env: env.step(dict(zip(env.possible_agents, env_actions, strict=True)))
                if env.agents
                else (env.reset()[0], {}, {}, {}, {})
                for env, env_actions in zip(
                    references, np.split(np.array(actions), battle_count), strict=True
                )
            }
            assert infos["acted"].tolist() == acted
            for row, (env, agent) in enumerate(rows):
                observations, *rest, reference_infos = results[env]
                assert agent not in observations or np.array_equal(columns[0][row], observations[agent])
                assert columns[1][row] == rest[0].get(agent, 0)
                assert infos["won"][row] == reference_infos.get(agent, {"won": False})["won"]
                assert (columns[2][row] or columns[3][row]) == (not env.agents)
                if not env.agents and agent in rest[1]:
                    assert (columns[2][row], columns[3][row]) == (rest[1][agent], rest[2][agent])
            termination_count += columns[2].sum()
    return termination_count


@pytest.mark.parametrize("threads", [1, 2, 7])
def test_matches_parallel_envs_under_random_actions(threads):
    random_policy = lambda batch: batch.action_space.sample()  # noqa: E731
    assert_matches_parallel_envs(MELEE, 3, 100, random_policy, threads, decision_s=3, time_limit_s=200)


def test_matches_parallel_envs_under_extended_rules():
    random_policy = lambda batch: batch.action_space.sample()  # noqa: E731
    assert_matches_parallel_envs(MELEE, 3, 60, random_policy, ruleset="extended", decision_s=10)


@pytest.mark.parametrize("others", [[], [make_ship("cutter", "cabal", y_m=9000, frozen=True)]])
def test_termination_and_autoreset_match_parallel_envs(others):
    setup, fire_policy = (
        create_alongside_setup(*others, modifiers=LOW_MORALE),
        lambda batch: [FIRE_ACTION] * batch.num_envs,
    )
    options = {"rules": load_fixed_rules(), "decision_s": 5, "time_limit_s": 300}
    assert assert_matches_parallel_envs(setup, 2, 130, fire_policy, **options) >= 4


def test_ball_buffer_grows_without_dropping_balls():
    fast_reload = [Modifier("reload_s", multiply=0.01)]
    setup = Setup(
        [make_ship(frozen=True, modifiers=fast_reload), make_ship(side="cabal", y_m=900, frozen=True)]
    )
    single = make_parallel_env(setup, rules=load_fixed_rules())
    single.reset(seed=0)
    for _ in range(40):
        single.step({"crown_0": FIRE_ACTION})
    snapshot = single.battle.snapshot()
    assert len(snapshot.balls) > len(snapshot.guns)
    assert_matches_parallel_envs(
        setup, 2, 60, lambda batch: [FIRE_ACTION, encode_action()] * 2, rules=load_fixed_rules()
    )


def test_make_vec_matches_sync_vector_env():
    options = {"setup_or_link": DUEL, "time_limit_s": 5}
    env = RecordEpisodeStatistics(gymnasium.make_vec("navalsim/Battle-v1", 3, **options))
    reference = gymnasium.vector.SyncVectorEnv([lambda: gym_env(**options)] * 3)
    assert (env.observation_space, env.action_space) == (reference.observation_space, reference.action_space)
    assert np.array_equal(env.reset(seed=[4, 4, 9])[0], reference.reset(seed=[4, 4, 9])[0])
    env.action_space.seed(0)
    for _ in range(12):
        actions = env.action_space.sample()
        assert all(map(np.array_equal, env.step(actions)[:4], reference.step(actions)[:4], strict=True))
    assert list(env.length_queue) == [5] * 6
    env.close()


def test_episode_statistics_are_correct_when_one_agent_strikes_early():
    setup = create_alongside_setup(make_ship("cutter", "cabal", y_m=9000, frozen=True), modifiers=LOW_MORALE)
    env = RecordEpisodeStatistics(
        vector_env(setup, 3, rules=load_fixed_rules(), decision_s=5, time_limit_s=300)
    )
    env.reset(seed=1)
    acted = [env.step([FIRE_ACTION] * 3)[4]["acted"].tolist() for _ in range(125)]
    assert [True, False, True] in acted
    assert list(env.length_queue) == [60] * 6
    env.close()


def test_threaded_batch_steps_identically_after_pickling():
    env = vector_env(MELEE, 6, threads=2)
    env.reset(seed=2)
    env.step([FIRE_ACTION] * 6)
    env_copy = pickle.loads(pickle.dumps(env))
    for _ in range(20):
        assert np.array_equal(env.step([FIRE_ACTION] * 6)[0], env_copy.step([FIRE_ACTION] * 6)[0])
    env.close(), env_copy.close()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="requires os.fork")
def test_threaded_batch_steps_identically_after_fork():
    script = f"""
import os, signal
from navalsim_core.env import vector_env
env = vector_env({DUEL!r}, 4, threads=2)
env.reset(seed=1)
env.step([[0] * 8] * 4)
if child_pid := os.fork():
    os.waitpid(child_pid, 0)
signal.alarm(120)
print(env.step([[1] * 8] * 4)[0].tolist())
env.close()
"""
    child_output, parent_output = subprocess.check_output([sys.executable, "-c", script]).splitlines()
    assert child_output == parent_output


@pytest.mark.parametrize("mode", [AutoresetMode.DISABLED, AutoresetMode.NEXT_STEP])
def test_reset_mask_matches_sync_vector_env(mode):
    options = {"time_limit_s": 4}
    env = vector_env(DUEL, 3, autoreset_mode=mode, **options)
    reference = gymnasium.vector.SyncVectorEnv([partial(gym_env, DUEL, **options)] * 3, autoreset_mode=mode)
    env.reset(seed=1), reference.reset(seed=1)
    assert env.np_random_seed == 1
    for step_index in range(14):
        actual, expected = (instance.step(np.array([FIRE_ACTION] * 3))[:4] for instance in (env, reference))
        np.testing.assert_equal(actual, expected)
        mask = np.array([False, step_index % 3 == 0, False])
        if mode is AutoresetMode.DISABLED:
            mask |= actual[3]
        if mask.any():
            seed = 9 if step_index == 3 else None
            actual, expected = (
                instance.reset(seed=seed, options={"reset_mask": mask}) for instance in (env, reference)
            )
            np.testing.assert_equal((actual[0], actual[1]["_won"]), (expected[0], expected[1]["_won"]))
    env.close()


def test_disabled_autoreset_requires_a_valid_reset_mask():
    env = vector_env(MELEE, 6, threads=1, autoreset_mode="disabled", max_episode_steps=1)
    env.reset()
    env.step([FIRE_ACTION] * 6)
    with pytest.raises(NavalsimError, match="battle 0 is over and autoreset_mode is disabled"):
        env.step([FIRE_ACTION] * 6)
    with pytest.raises(NavalsimError, match=r"boolean array of shape \(6,\)"):
        env.reset(options={"reset_mask": [0, 1]})
    with pytest.raises(NavalsimError, match="all 3 rows of a battle"):
        env.reset(options={"reset_mask": np.arange(6) < 2})


def test_observations_match_with_jit_disabled():
    script = """
from navalsim_core.env import vector_env
from navalsim_core.testing.environments import MELEE
env = vector_env(MELEE, 6, ruleset="extended", time_limit_s=3)
env.reset(seed=1), env.action_space.seed(1)
print([env.step(env.action_space.sample())[0].tolist() for _ in range(5)])
"""
    compiled, interpreted = (
        subprocess.check_output(
            [sys.executable, "-c", script], env={**os.environ, "NUMBA_DISABLE_JIT": disable_jit}
        )
        for disable_jit in "01"
    )
    assert compiled == interpreted


def test_invalid_calls_are_rejected():
    with pytest.raises(NavalsimError, match="multiple of the 3 player ships"):
        vector_env(MELEE, 4)
    env = vector_env(DUEL, 2)
    with pytest.raises(NavalsimError, match="call reset"):
        env.step([encode_action()] * 2)
    with pytest.raises(NavalsimError, match="one for each of 2 battles"):
        env.reset(seed=[1, 2, 3])
    with pytest.raises(NavalsimError, match="call reset"):
        env.reset(options={"reset_mask": np.array([True, False])})
    env.reset()
    with pytest.raises(NavalsimError, match="helm must be from 0 to 5, not 99"):
        env.step([encode_action(), encode_action() + 99])
    env.close()
    with pytest.raises(NavalsimError, match="closed"):
        env.step([encode_action()] * 2)


def steer_by_track_length(snapshot, ship_index):
    return [Helm(0.1 * (len(snapshot.tracks.time_s) % 7))]


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_mixed_batch_matches_sync_vector_env(mode):
    quick_win = create_alongside_setup(commander="none", modifiers=LOW_MORALE)
    setups = [DUEL, quick_win, "navalsim://battle?crown=brig,cutter&cabal=frigate:player"]
    opponents = ["hard", None, steer_by_track_length]
    options = {"rules": load_fixed_rules(), "decision_s": 10, "time_limit_s": 200}
    env = vector_env(setups, 5, opponent=opponents, autoreset_mode=mode, **options)
    factories = [
        partial(gym_env, setups[row % 3], opponent=opponents[row % 3], **options) for row in range(5)
    ]
    reference = gymnasium.vector.SyncVectorEnv(factories, autoreset_mode=mode)
    assert np.array_equal(env.reset(seed=2)[0], reference.reset(seed=2)[0])
    win_count = 0
    for _ in range(45):
        (*columns, infos), (*expected, expected_infos) = (
            env.step([FIRE_ACTION] * 5),
            reference.step(np.array([FIRE_ACTION] * 5)),
        )
        assert all(map(np.array_equal, columns, expected, strict=True))
        for key in expected_infos:
            np.testing.assert_equal(
                *(
                    info[key]["won"] if key == "final_info" else list(info[key])
                    for info in (infos, expected_infos)
                )
            )
        win_count += infos.get("final_info", infos)["won"].sum()
    assert win_count >= 2
    env.close()


def test_none_seed_keeps_battle_rng_state():
    env, env_copy = vector_env(DUEL, 2), vector_env(DUEL, 2)
    env.reset(seed=[None, None])
    first = env.reset(seed=5)[0]
    env_copy.reset(seed=5)
    assert np.array_equal(env.reset(seed=[5, None])[0], [first[0], env_copy.reset()[0][1]])


@pytest.mark.parametrize(
    ("setups", "options", "message"),
    [
        ([DUEL, MELEE], {}, "as many player ships each, not 1 and 3"),
        ([DUEL] * 2, {"opponent": ["easy"] * 3}, "as many of each; not 2 and 3"),
        ([DUEL, f"{DUEL}&rules=extended"], {}, "need one rule set"),
        ([], {}, "as many of each; not 0 and 1"),
        ([DUEL] * 4, {}, "num_envs must be at least 4"),
        (DUEL, {"autoreset_mode": "never"}, "choose from next-step, same-step, disabled"),
        (DUEL, {"max_episode_steps": 0}, "max_episode_steps must be"),
    ],
)
def test_invalid_arguments_are_rejected(setups, options, message):
    with pytest.raises(NavalsimError, match=message):
        vector_env(setups, 3, **options)
