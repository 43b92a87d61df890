"""Integration tests with third-party reinforcement learning libraries: `nox -s learning`.

They need PyTorch, so CI omits them.
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.wrappers import RecordEpisodeStatistics, RecordVideo
from moviepy import VideoFileClip
from stable_baselines3 import PPO
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv

from navalsim_core import SIDES, Battle, Setup, ShipSetup, load_captain
from navalsim_core.env import TASKS, parallel_env
from navalsim_core.testing.environments import needs_pettingzoo

DUEL_TASK = "navalsim/Duel-Easy-v1"
TRAIN_SCRIPT = Path(__file__).parents[1] / "examples" / "train.py"


def count_distinct(observations):
    return len(np.unique(observations, axis=0))


@pytest.mark.parametrize("task", TASKS)
def test_task_passes_stable_baselines_check(task):
    check_env(gymnasium.make(task, render_mode="rgb_array"), skip_render_check=False)


@pytest.mark.parametrize("vec_env_cls", [DummyVecEnv, SubprocVecEnv])
def test_ppo_trains_on_make_vec_env_with_distinct_copies(vec_env_cls):
    env = make_vec_env(f"navalsim_core.env:{DUEL_TASK}", n_envs=4, vec_env_cls=vec_env_cls)
    assert count_distinct(env.reset()) == 4
    assert env.render().shape == (1024, 1024, 3)
    model = PPO("MlpPolicy", env, n_steps=32).learn(256)
    _, lengths = evaluate_policy(model, env, n_eval_episodes=4, return_episode_rewards=True)
    assert len(lengths) == 4
    env.close()


@needs_pettingzoo
@pytest.mark.parametrize("ships_per_side", [1, 2])
@pytest.mark.parametrize("process_count", [0, 2])
def test_supersuit_vectorises_self_play_for_ppo(ships_per_side, process_count):
    import supersuit

    setup = Setup(
        [ShipSetup("frigate", side, commander="player") for side in SIDES for _ in range(ships_per_side)]
    )
    env = supersuit.black_death_v3(parallel_env(setup, time_limit_s=20))
    env = supersuit.pettingzoo_env_to_vec_env_v1(env)
    env = supersuit.concat_vec_envs_v1(env, 4, num_cpus=process_count, base_class="stable_baselines3")
    assert count_distinct(env.reset()) == env.num_envs == 8 * ships_per_side
    assert PPO("MlpPolicy", env, n_steps=32).learn(512).num_timesteps == 512
    env.close()


def test_gymnasium_records_videos_and_statistics(tmp_path):
    env = gymnasium.make(DUEL_TASK, render_mode="rgb_array", time_limit_s=30)
    env = RecordVideo(
        env, video_folder=tmp_path / "videos", name_prefix="eval", episode_trigger=lambda _: True
    )
    env = RecordEpisodeStatistics(env, buffer_length=2)
    for _ in range(2):
        env.reset()
        while not any(env.step(env.action_space.sample())[2:4]):
            pass
    env.close()
    assert list(env.length_queue) == [30, 30]
    with VideoFileClip(tmp_path / "videos" / "eval-episode-1.mp4") as video:
        assert (video.size, video.n_frames) == ([512, 512], pytest.approx(31, abs=1))


@pytest.mark.parametrize("options", [[], ["--rules", "extended", "--both-sides"]])
def test_train_example_prints_usable_command_line(tmp_path, options):
    command = [sys.executable, TRAIN_SCRIPT, "0.1", "--score", "2", *options]
    output = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert re.findall(r"As the (\w+), it beat hard in \d of 2 ", output) == ["Crown", "Cabal"]
    _, link, _, captain_option = shlex.split(re.search("navalsim .*", output)[0])
    ship_index, file = captain_option.split("=")
    battle = Battle(Setup.from_link(link))
    battle.appoint(int(ship_index), load_captain(str(tmp_path / file)))
    battle.run(seconds=30)
    assert len(battle.record().captain_commands) > 0
