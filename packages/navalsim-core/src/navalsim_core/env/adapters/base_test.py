"""Behaviour shared by the three adapters: versions, options, spaces and the default reward."""

import copy

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from navalsim_core import GunOrder, Helm, NavalsimError, NavalsimWarning, SetSail, Setup, load_rules
from navalsim_core.env import as_captain, gym_env, parallel_env, vector_env
from navalsim_core.testing.battles import load_fixed_rules, make_ship
from navalsim_core.testing.environments import (
    DUEL,
    LOW_MORALE,
    compute_return,
    create_alongside_setup,
    encode_action,
    needs_pettingzoo,
)

ENV_FACTORIES = [
    gym_env,
    pytest.param(parallel_env, marks=needs_pettingzoo),
    lambda link, **options: vector_env(link, 2, threads=1, **options),
]
FIRE_ACTION = encode_action(port=GunOrder("port", "fire-at-will"))


def get_reset_bytes(env):
    observation = env.reset()[0]
    return np.asarray(observation["crown_0"] if isinstance(observation, dict) else observation).tobytes()


@pytest.mark.parametrize("make_env", ENV_FACTORIES)
def test_unseeded_copies_differ(make_env):
    env = make_env(DUEL)
    copies = [make_env(DUEL), copy.deepcopy(env), copy.deepcopy(env), env]
    assert len({*map(get_reset_bytes, copies)}) == 4


@pytest.mark.parametrize("make_env", ENV_FACTORIES)
def test_unknown_reset_option_warns(make_env):
    make_env(DUEL).reset(options={})
    with pytest.warns(NavalsimWarning, match="reset takes no options, so {'wind': 3} did nothing"):
        make_env(DUEL).reset(options={"wind": 3})


@pytest.mark.parametrize("make_env", ENV_FACTORIES)
def test_only_version_1_is_accepted(make_env):
    make_env(DUEL, version=1).reset()
    with pytest.raises(NavalsimError, match="version 0 was removed; pass version=1"):
        make_env(DUEL, version=0)
    with pytest.raises(NavalsimError, match="unknown version 2"):
        make_env(DUEL, version=2)


def test_version_0_captain_and_id_raise_errors_with_migration_hint():
    with pytest.raises(NavalsimError, match="pass version=1"):
        as_captain(lambda observation: FIRE_ACTION, version=0)
    with (
        pytest.raises(gymnasium.error.DeprecatedEnv, match="use `navalsim/Battle-v1`"),
        pytest.deprecated_call(),
    ):
        gymnasium.make("navalsim/Battle-v0", setup_or_link=DUEL)


@pytest.mark.parametrize("make_env", ENV_FACTORIES)
def test_unknown_keyword_raises_type_error(make_env):
    with pytest.raises(TypeError, match=r"_env\(\) got an unexpected keyword argument 'frameskip'") as caught:
        make_env(DUEL, frameskip=1)
    assert isinstance(caught.value, NavalsimError)


def test_extended_spaces_append_to_launch_spaces():
    launch, extended = gym_env(DUEL), gymnasium.make("navalsim/Duel-Normal-v1", ruleset="extended")
    assert extended.action_space.nvec.tolist() == [*launch.action_space.nvec, 4, 4, 3, 3]
    steady = gym_env(f"{DUEL}&rules=extended&weather=steady")
    data = load_rules(ruleset="extended").data()
    same_sailing = {
        "rigs": {"square": {"stats": {"keel_grip": data["rigs"]["square"]["stats"]["keel_grip"]}}},
        "ships": {"frigate": {"stats": {"no_go_deg": data["ships"]["frigate"]["stats"]["no_go_deg"]}}},
    }
    launch = gym_env(DUEL, rules=load_rules(same_sailing))
    assert np.array_equal(steady.reset(seed=3)[0][:114], launch.reset(seed=3)[0])
    assert extended.reset()[0] in steady.observation_space
    assert (extended.observation_space.shape, extended.unwrapped.battle.setup.ruleset) == ((223,), "extended")
    check_env(gym_env(DUEL, ruleset="extended"))


def test_losing_a_fight_returns_more_than_fleeing():
    options = {"rules": load_fixed_rules(), "decision_s": 5}
    enemy = make_ship(side="cabal", commander="npc", y_m=100, frozen=True)
    losing_env = gym_env(Setup([make_ship("brig", frozen=True), enemy]), **options)
    fleeing_env = gym_env(Setup([make_ship("brig", y_m=-3000, heading_deg=180), enemy]), **options)
    returns = {
        "losing": compute_return(losing_env, FIRE_ACTION),
        "fleeing": compute_return(fleeing_env, encode_action(helm=Helm(0), sail=SetSail("full"))),
    }
    assert losing_env.battle.winner == "cabal"
    assert returns["losing"] > returns["fleeing"]


def test_win_without_losses_returns_1_plus_closing_reward():
    env = gym_env(create_alongside_setup(commander="none", modifiers=LOW_MORALE), rules=load_fixed_rules())
    assert compute_return(env, FIRE_ACTION) == pytest.approx(1 + 0.1 * 0.06)
