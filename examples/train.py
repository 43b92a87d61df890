"""Train Stable-Baselines3's PPO in a frigate duel, score it, and print the command that lets you fight it.

    python examples/train.py [MINUTES] [--rules extended] [--both-sides] [--score BATTLES]

It trains against the easy grade and then all three, and writes policy.zip and policy.py in the current
directory. It needs core's `env` extra and `stable-baselines3`.
"""

import argparse
import time
from itertools import product
from pathlib import Path

import numpy as np
import torch
from gymnasium.spaces import MultiDiscrete
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnv, VecMonitor

from navalsim_core import GRADES, RULESETS, SIDES
from navalsim_core.env import vector_env

BATTLE_COUNT, STEPS_PER_ROLLOUT, DECISION_S = 288, 32, 3
DECISIONS_PER_REPORT = 200_000
LEARNING_RATE = 1e-3
FIRST_SCORING_SEED = 1_000_000  # training starts from seeds near 0
SCORING_LIMIT_S = 1800  # twice that of training, so that a slow win counts
TRAINED_MENUS = ("helm", "sail", "port", "starboard", "port_shot", "starboard_shot", "board", "staysails")
"""The other menus get no command, so the yards stay on auto-trim. The last four are in Extended only."""
LINEUPS = {"crown": "crown=frigate:player&cabal=frigate", "cabal": "crown=frigate&cabal=frigate:player"}

CAPTAIN = '''"""The policy in policy.zip, as a captain."""

from pathlib import Path

import numpy as np
from stable_baselines3 import PPO

from navalsim_core.env import as_captain

model = PPO.load(Path(__file__).with_suffix(".zip"), device="cpu")


def policy(observation):
    action = np.zeros({menu_count}, int)
    action[{menu_indices}], _ = model.predict(observation, deterministic=True)
    return action


captain = as_captain(policy, version=1, ruleset="{ruleset}", decision_s={decision_s})
'''


class Batched(VecEnv):
    """Adapts a Gymnasium vector environment to Stable-Baselines3's interface, with only `TRAINED_MENUS`."""

    def __init__(self, env):
        self.env = env
        self.menu_indices = [index for index, name in enumerate(env.action_menus) if name in TRAINED_MENUS]
        menus = MultiDiscrete(env.single_action_space.nvec[self.menu_indices])
        super().__init__(env.num_envs, env.single_observation_space, menus)

    def reset(self):
        observations, _ = self.env.reset(seed=self._seeds)
        self._reset_seeds()
        return observations

    def step_async(self, actions):
        self.actions = np.zeros(self.env.action_space.shape, int)
        self.actions[:, self.menu_indices] = actions

    def step_wait(self):
        observations, rewards, terminated, truncated, infos = self.env.step(self.actions)
        rows = [{} for _ in range(self.num_envs)]
        for row in np.flatnonzero(terminated | truncated):
            rows[row] = {
                "terminal_observation": infos["final_obs"][row],
                "TimeLimit.truncated": truncated[row],
                "is_success": infos["final_info"]["won"][row],
            }
        return observations, rewards, terminated | truncated, rows

    def close(self):
        self.env.close()

    def get_attr(self, name, indices=None):
        return [getattr(self.env, name) for _ in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class, indices=None):
        return [False for _ in self._get_indices(indices)]

    set_attr = env_method = None  # PPO calls neither


def format_link(ruleset, side):
    return f"navalsim://battle?{LINEUPS[side]}&rules={ruleset}"


def create_duels(ruleset, sides, grades, battle_count=BATTLE_COUNT, **options):
    """Return one batch of duels, with the agent on each of `sides` against each of `grades`."""
    links, opponents = zip(*product([format_link(ruleset, side) for side in sides], grades), strict=True)
    options |= {"version": 1, "decision_s": DECISION_S, "autoreset_mode": "same-step"}
    return Batched(vector_env(links, battle_count, opponent=opponents, **options))


def train_policy(minutes, ruleset, sides):
    start_s = time.monotonic()

    def get_progress():
        return min(1, (time.monotonic() - start_s) / (60 * minutes))

    model = PPO(
        "MlpPolicy",
        VecMonitor(create_duels(ruleset, sides, ["easy"])),
        learning_rate=lambda _: LEARNING_RATE * (1 - get_progress()),
        n_steps=STEPS_PER_ROLLOUT,
        batch_size=1024,
        n_epochs=3,
        gamma=0.995,
        gae_lambda=0.9,
        ent_coef=0.003,
        policy_kwargs={"net_arch": [128, 64]},
        stats_window_size=500,
        seed=0,
        device="cpu",
    )

    def learn_until(progress):
        while get_progress() < progress:
            model.learn(DECISIONS_PER_REPORT, lambda *_: get_progress() < progress, reset_num_timesteps=False)
            print(
                f"{time.monotonic() - start_s:4.0f} s, {time.process_time():4.0f} s of CPU time, "
                f"{model.num_timesteps:10,} decisions: "
                f"won {sum(model.ep_success_buffer)} of the last {len(model.ep_success_buffer)}",
                flush=True,
            )
        model.env.close()

    learn_until(0.2)  # against all three from the start, it wins too seldom to learn how
    model.set_env(VecMonitor(create_duels(ruleset, sides, GRADES)))
    learn_until(1)
    return model


def count_wins(model, ruleset, side, battle_count):
    """Return how many of `battle_count` duels against `hard` the policy wins as `side`, from fresh starts."""
    duels = create_duels(ruleset, [side], ["hard"], battle_count, time_limit_s=SCORING_LIMIT_S)
    duels.seed(FIRST_SCORING_SEED)
    observations, outcomes = duels.reset(), {}
    while len(outcomes) < battle_count:
        observations, _, done, rows = duels.step(model.predict(observations, deterministic=True)[0])
        for row in np.flatnonzero(done):
            outcomes.setdefault(row, rows[row]["is_success"])  # later episodes would favour short duels
    duels.close()
    return sum(outcomes.values())


def save_captain(model, ruleset):
    model.save("policy.zip", exclude=["learning_rate", "lr_schedule"])
    duels = model.env.unwrapped
    menus = {"menu_count": len(duels.env.action_menus), "menu_indices": duels.menu_indices}
    source = CAPTAIN.format(ruleset=ruleset, decision_s=DECISION_S, **menus)
    Path("policy.py").write_text(source, encoding="utf-8")


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("minutes", nargs="?", type=float, default=10, help="training time (default: 10)")
    parser.add_argument("--rules", choices=RULESETS, default="launch")
    parser.add_argument("--both-sides", action="store_true", help="train as the Cabal as well as the Crown")
    parser.add_argument("--score", type=int, default=200, metavar="BATTLES", help="a side (default: 200)")
    arguments = parser.parse_args()
    if not (arguments.minutes > 0 and arguments.score > 0):
        parser.error("minutes and --score must be above 0")
    return arguments


if __name__ == "__main__":
    arguments = parse_arguments()
    torch.set_num_threads(1)  # the network is too small to gain from more
    model = train_policy(arguments.minutes, arguments.rules, SIDES if arguments.both_sides else ["crown"])
    save_captain(model, arguments.rules)
    for side in SIDES:
        win_count = count_wins(model, arguments.rules, side, arguments.score)
        print(f"As the {side.title()}, it beat hard in {win_count} of {arguments.score} duels.")
    print(f'Fight it:  navalsim "{format_link(arguments.rules, "cabal")}" --captain 0=policy.py:captain')
