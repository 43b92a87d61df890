import copy
import subprocess
import sys

import numpy as np
import pytest

from navalsim_core import AutoTrim, Battle, Brace, GunOrder, Helm, NavalsimError, SetSail, Setup, Signal
from navalsim_core.env import parallel_env
from navalsim_core.testing.battles import load_fixed_rules, make_ship
from navalsim_core.testing.environments import (
    DUEL,
    LOW_MORALE,
    MELEE,
    create_alongside_setup,
    encode_action,
    make_parallel_env,
    needs_pettingzoo,
)

FIRE_ACTION = encode_action(port=GunOrder("port", "fire-at-will"))


def run_episode(env, actions, seed=0):
    """Repeat `actions` until the episode ends. Return each agent's return, and its ending and end time."""
    env.reset(seed=seed)
    returns, endings = dict.fromkeys(env.agents, 0.0), {}
    while env.agents:
        _, rewards, terminated, truncated, infos = env.step(actions)
        for agent, reward in rewards.items():
            returns[agent] += reward
            if terminated[agent] or truncated[agent]:
                assert terminated[agent] != truncated[agent]
                ending = "truncated" if truncated[agent] else "won" if infos[agent]["won"] else "struck"
                endings[agent] = ending, env.battle.time_s
    return returns, endings


@needs_pettingzoo
@pytest.mark.filterwarnings("ignore:reset takes no options")
@pytest.mark.parametrize("setup", [DUEL, MELEE])
def test_passes_pettingzoo_api_and_seed_tests(setup):
    from pettingzoo.test import parallel_api_test, parallel_seed_test

    parallel_api_test(parallel_env(setup))
    parallel_seed_test(lambda: parallel_env(setup))


def test_only_parallel_env_requires_pettingzoo():
    script = f"""
import sys
sys.modules["pettingzoo"] = None
from navalsim_core.env import *
print(gym_env({DUEL!r}).reset()[0].shape, vector_env({DUEL!r}, 2).reset()[0].shape)
parallel_env({DUEL!r})
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout == "(114,) (2, 114)\n"
    assert "NavalsimError: parallel_env requires PettingZoo" in result.stderr.splitlines()[-1]


def test_episode_record_replays_exactly():
    env = make_parallel_env(MELEE, time_limit_s=60)
    run_episode(
        env, {"crown_0": FIRE_ACTION, "cabal_3": encode_action(helm=Helm(1), signal=Signal("heave-to"))}
    )
    replay = Battle.replay(env.battle.record())
    replay.run(seconds=60)
    assert replay.digest() == env.battle.digest()


def test_agents_are_player_ships():
    assert make_parallel_env(MELEE).possible_agents == ["crown_0", "crown_1", "cabal_3"]


def test_each_choice_issues_its_menu_command():
    env = make_parallel_env(DUEL)
    env.reset(seed=0)
    reference = env.battle.fork()
    for name, menu in env.action_menus.items():
        for command in menu[1:]:
            env.step({"crown_0": encode_action(**{name: command})})
            reference.command(0, command)
            reference.run(seconds=1)
            assert env.battle.digest() == reference.digest(), command


def test_action_indices_map_to_fixed_commands():
    env = make_parallel_env(DUEL)
    env.reset(seed=0)
    assert env.action_space("crown_0").nvec.tolist() == [6, 4, 4, 4, 6, 6, 3, 7]
    env.step({"crown_0": [2, 3, 2, 3, 4, 1, 1, 6]})
    assert [timed_command.command for timed_command in env.battle.record().commands] == [
        Helm(-0.5),
        SetSail("full"),
        GunOrder("port", "load"),
        GunOrder("starboard", "fire-at-will"),
        Brace("fore", 30),
        Brace("main", -90),
        AutoTrim(False),
        Signal("heave-to"),
    ]


def test_non_flagship_signal_is_ignored():
    env = make_parallel_env(MELEE)
    env.reset(seed=0)
    env.step(
        {
            "crown_0": encode_action(signal=Signal("line-ahead")),
            "crown_1": encode_action(signal=Signal("heave-to")),
        }
    )
    assert env.battle.snapshot().squadron("crown").signal == "line-ahead"


def test_enemy_strike_terminates_and_rewards_only_winner():
    env = make_parallel_env(create_alongside_setup(modifiers=LOW_MORALE), rules=load_fixed_rules())
    returns, endings = run_episode(env, {"crown_0": FIRE_ACTION})
    assert returns == pytest.approx({"crown_0": 1 + 0.1 * 0.06, "cabal_1": 0})
    assert endings == {"crown_0": ("won", env.battle.time_s), "cabal_1": ("struck", env.battle.time_s)}


def test_struck_agent_terminates_while_others_continue():
    distant_ship = make_ship("cutter", "cabal", y_m=9000, frozen=True)
    env = make_parallel_env(
        create_alongside_setup(distant_ship, modifiers=LOW_MORALE), rules=load_fixed_rules(), time_limit_s=400
    )
    _, endings = run_episode(env, {"crown_0": FIRE_ACTION, "cabal_1": encode_action()})
    assert endings["cabal_1"][0] == "struck"
    assert endings["cabal_1"][1] < 400
    assert endings["crown_0"] == endings["cabal_2"] == ("truncated", 400)
    assert env.step({}) == ({}, {}, {}, {}, {})


def test_last_decision_is_clamped_to_time_limit():
    assert run_episode(make_parallel_env(DUEL, decision_s=4, time_limit_s=10), {})[1] == {
        "crown_0": ("truncated", 10)
    }


def test_custom_reward_is_used():
    env = make_parallel_env(
        create_alongside_setup(),
        rules=load_fixed_rules(),
        reward=lambda before, after: after.hull_hits - before.hull_hits,
    )
    returns, _ = run_episode(env, {"crown_0": FIRE_ACTION})
    assert returns["crown_0"] == env.battle.snapshot().ships[0].tally.hull_hits > 0


def test_resets_are_distinct_and_reproducible():
    env = make_parallel_env(DUEL)

    def draw_setup(seed):
        env.reset(seed=seed)
        return env.battle.setup

    setups = [draw_setup(1), draw_setup(None), draw_setup(2)]
    assert len({setup.seed for setup in setups}) == len({setup.ships for setup in setups}) == 3
    assert [draw_setup(1), draw_setup(None), draw_setup(2)] == setups


def test_scatter_preserves_explicit_setup_values():
    env = make_parallel_env(Setup([make_ship(x_m=5, y_m=None, heading_deg=100)]), scatter_m=20)
    env.reset(seed=0)
    start = env.battle.snapshot().ships[0]
    assert (start.x_m, start.heading_deg) == (5, 100)
    assert 0 < abs(start.y_m) <= 20


def test_deep_copy_steps_identically():
    env = make_parallel_env(DUEL)
    env.reset(seed=0)
    env_copy = copy.deepcopy(env)
    for instance in (env, env_copy):
        instance.step({"crown_0": encode_action(helm=Helm(1))})
    assert (env_copy.battle.time_s, env_copy.battle.digest()) == (1, env.battle.digest())


@pytest.mark.parametrize(
    ("setup", "options", "message"),
    [
        ("navalsim://battle?crown=brig&cabal=brig", {}, "mark one as player"),
        (None, {}, "is not a battle link"),
        (DUEL, {"decision_s": 0}, "decision_s must be"),
        (DUEL, {"time_limit_s": float("nan")}, "time_limit_s must be"),
        (DUEL, {"mark_m": -1}, "mark_m must be"),
        (DUEL, {"ruleset": "later"}, "unknown rule set"),
        (DUEL, {"arrive_m": -1}, "arrive_m must be"),
        (DUEL, {"opponent": "mine.py:captain"}, "choose from easy, normal, hard, or give load_captain"),
        (DUEL, {"opponent": lambda observation: 0}, r"opponent must take \(snapshot, ship\)"),
        (create_alongside_setup(), {"opponent": "hard"}, "npc ships against the crown, and there are none"),
        (DUEL, {"scatter_m": -1}, "scatter_m must be"),
        (DUEL, {"reward": "hits"}, "reward must be a function"),
    ],
)
def test_invalid_option_is_rejected(setup, options, message):
    with pytest.raises(NavalsimError, match=message):
        make_parallel_env(setup, **options)


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        ({"crown_9": encode_action()}, "dict by agent"),
        ([encode_action()], "dict by agent"),
        ({"crown_1": [1, 2]}, r"integers of shape \(8,\)"),
        ({"crown_1": [[1], 2]}, "integers of shape"),
        ({"crown_1": encode_action() + 0.5}, "integers of shape"),
        ({"crown_1": encode_action() - 1}, "helm must be from 0 to 5, not -1"),
        ({"crown_1": encode_action() + 4}, "sail must be from 0 to 3, not 4"),
    ],
)
def test_invalid_action_is_rejected_without_side_effects(actions, message):
    env = make_parallel_env(MELEE)
    env.reset(seed=0)
    with pytest.raises(NavalsimError, match=message):
        env.step(
            {"crown_0": encode_action(helm=Helm(1)), **actions} if isinstance(actions, dict) else actions
        )
    env.step({})
    assert (env.battle.time_s, env.battle.snapshot().ships[0].helm) == (1, 0)


def test_env_import_is_lazy_and_names_missing_dependency():
    script = """
import sys, navalsim_core
assert not {"navalsim_core.env", "gymnasium", "pettingzoo"} & set(sys.modules)
sys.modules["gymnasium"] = None
import navalsim_core.env
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "pip install gymnasium" in result.stderr


def test_global_state_includes_all_ships():
    env = make_parallel_env(MELEE)
    env.reset(seed=0)
    observations = env.step({"crown_0": FIRE_ACTION})[0]
    assert env.state() in env.state_space
    rows = env.state().reshape(5, -1)
    assert rows[:, 0].tolist() == [0, 0, 0, 1, 1]
    east_m, north_m = np.transpose(
        [(ship_state.x_m, ship_state.y_m) for ship_state in env.battle.snapshot().ships]
    )
    for column, offsets_m in ((2, east_m - east_m.mean()), (3, north_m - north_m.mean())):
        assert rows[:, column] == pytest.approx(offsets_m / (abs(offsets_m) + 500))
    assert np.array_equal(rows[3, 4:], observations["cabal_3"])


@pytest.mark.parametrize("read_step", [0, 7])
def test_reading_battle_does_not_change_episode(read_step):
    early, late = make_parallel_env(MELEE, decision_s=3), make_parallel_env(MELEE, decision_s=3)
    early.reset(seed=0), late.reset(seed=0)
    for agent in early.agents:
        early.action_space(agent).seed(0)
    for decision in range(30):
        if decision == read_step:
            assert early.battle.time_s == 3 * decision
        actions = {agent: early.action_space(agent).sample() for agent in early.agents[decision % 2 :]}
        assert early.step(actions)[1] == late.step(actions)[1]
    assert early.battle.record() == late.battle.record()
