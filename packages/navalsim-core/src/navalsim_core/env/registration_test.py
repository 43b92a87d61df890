"""The built-in tasks, and their support for `gymnasium.make`, `make_vec` and `EnvSpec`."""

from contextlib import closing

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers import FrameStackObservation, HumanRendering

from navalsim_core import GRADES, GunOrder, SetCommander
from navalsim_core.env import TASKS
from navalsim_core.testing.environments import DUEL, compute_return, encode_action

WINDWARD = "navalsim/Windward-v1"


def test_task_ids_are_stable():
    names = ("Windward", "Duel-Easy", "Duel-Normal", "Duel-Hard", "OneAgainstTwo", "Squadron")
    assert tuple(f"navalsim/{name}-v1" for name in names) == TASKS


@pytest.mark.parametrize("task", TASKS)
def test_make_and_make_vec_agree_with_default_arguments(task):
    env, batch = gymnasium.make(task), gymnasium.make_vec(task, 2, render_mode=None)
    env.reset(seed=4), batch.reset(seed=3)
    observation, reward, *_ = env.step(encode_action())
    observations, rewards, *_ = batch.step([encode_action()] * 2)
    assert np.array_equal(observations[1], observation)
    assert rewards[1] == reward != 0
    batch.close()


@pytest.mark.parametrize("grade", GRADES)
def test_duel_opponent_has_named_grade(grade):
    env = gymnasium.make(f"navalsim/Duel-{grade.title()}-v1")
    env.reset()
    assert env.unwrapped.battle.snapshot().ships[1].grade == grade


def test_windward_rewards_beating_to_mark():
    env = gymnasium.make(WINDWARD)
    env.reset(seed=0)
    battle = env.unwrapped.battle
    start_m = battle.snapshot().ranges_m(0)[1]
    battle.command(0, SetCommander("npc"))
    total = compute_return(env, encode_action(), seed=None)
    end_m = battle.snapshot().ranges_m(0)[1]
    assert 190 < end_m < 200
    assert not battle.decided
    assert total == pytest.approx(300 / battle.time_s + (start_m - end_m) / 1000)


def test_windward_return_is_negative_without_steering():
    assert compute_return(gymnasium.make(WINDWARD), encode_action(port=GunOrder("port", "fire-at-will"))) < 0


ACTIONS = np.array([encode_action()] * 2)


@pytest.fixture(params=[*TASKS, "navalsim/Battle-v1"])
def spec(request):
    registered = gymnasium.spec(request.param)
    return registered if request.param in TASKS else registered.make(setup_or_link=DUEL).spec


def step_once(env):
    return env.reset(seed=1)[0], env.step(encode_action())[:4]


def test_passes_check_env(spec):
    check_env(gymnasium.make(spec).unwrapped)


def test_spec_round_trips_through_json(spec):
    assert EnvSpec.from_json(spec.to_json()) == spec
    env = FrameStackObservation(gymnasium.make(spec, max_episode_steps=1, decision_s=2), 2)
    restored = gymnasium.make(EnvSpec.from_json(env.spec.to_json()))
    assert restored.spec == env.spec
    np.testing.assert_equal(step_once(restored), step_once(env))


def test_rgb_array_list_mode_collects_frames(spec):
    env = gymnasium.make(spec, render_mode="rgb_array_list")
    step_once(env)
    assert [frame.shape for frame in env.render()] == [(512, 512, 3)] * 2
    assert env.unwrapped.metadata == {"render_modes": ["rgb_array"], "render_fps": 30}


def test_human_mode_applies_human_rendering_wrapper(spec):
    with pytest.warns(UserWarning, match="HumanRendering wrapper is being applied"):
        env = gymnasium.make(spec, render_mode="human")
    assert isinstance(env, HumanRendering)


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_unknown_keyword_raises_type_error(spec, make):
    with pytest.raises(TypeError, match="unexpected keyword argument 'from_pixels'"):
        make(spec, from_pixels=False)


def run_vector_env(env):
    with closing(env):
        assert env.metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP
        env.reset(seed=3)
        steps = [env.step(ACTIONS)[:4] for _ in range(6)]
        assert [truncated.all() for *_, truncated in steps] == [False, True, False, False, True, False]
        assert [frame.shape for frame in env.render()] == [(512, 512, 3)] * 2
        return steps


def test_vectorization_modes_agree_under_max_episode_steps(spec, sample):
    options = {"max_episode_steps": 2, "decision_s": 3, "render_mode": "rgb_array"}
    env = gymnasium.make_vec(spec, 2, **options)
    restored = gymnasium.make_vec(EnvSpec.from_json(env.spec.to_json()))
    expected = run_vector_env(env)
    np.testing.assert_equal(run_vector_env(restored), expected)
    modes = ["sync", "async"] if sample(spec.name == "Windward", True) else ["sync"]  # processes start slowly
    for mode in modes:
        np.testing.assert_equal(run_vector_env(gymnasium.make_vec(spec, 2, mode, **options)), expected)


@pytest.mark.parametrize(("max_episode_steps", "step_count"), [(2, 2), (9, 3), (-1, 3), (None, 3)])
def test_earlier_of_step_limit_and_time_limit_truncates(max_episode_steps, step_count):
    env = gymnasium.make_vec(TASKS[1], 2, max_episode_steps=max_episode_steps, time_limit_s=3, threads=1)
    env.reset()
    assert [env.step(ACTIONS)[3].all() for _ in range(step_count)].index(True) == step_count - 1
