import math

import numpy as np
import pytest

from navalsim_core import GunOrder, Helm, SetSail, Setup
from navalsim_core.env import gym_env
from navalsim_core.testing.battles import load_fixed_rules, make_ship
from navalsim_core.testing.environments import (
    LOW_MORALE,
    create_alongside_setup,
    encode_action,
    label_observation,
    make_parallel_env,
)


def get_initial_observation(*ships):
    env = gym_env(Setup(ships))
    return label_observation(env, env.reset(seed=0)[0])


def create_unattended_brig(side="cabal", **overrides):
    return make_ship("brig", side, commander="none", **overrides)


def decode_angle_deg(observed, name):
    return math.degrees(math.atan2(observed[f"{name}_sin"], observed[f"{name}_cos"]))


def test_angles_are_from_the_bow_and_positive_to_starboard():
    observed = get_initial_observation(
        make_ship(heading_deg=90), create_unattended_brig(x_m=300, y_m=-400, heading_deg=200)
    )
    true_bearing_deg = math.degrees(math.atan2(300, -400))
    assert decode_angle_deg(observed, "wind") == pytest.approx(-90)
    assert decode_angle_deg(observed, "enemy0.bearing") == pytest.approx(true_bearing_deg - 90)
    assert decode_angle_deg(observed, "enemy0.heading") == pytest.approx(110)
    assert decode_angle_deg(observed, "enemy0.aspect") == pytest.approx(true_bearing_deg + 180 - 200)
    assert observed["enemy0.range"] == 0.5


def test_observation_is_translation_invariant():
    expected = get_initial_observation(make_ship(), create_unattended_brig(x_m=300, y_m=100))
    assert (
        get_initial_observation(make_ship(x_m=5000, y_m=-700), create_unattended_brig(x_m=5300, y_m=-600))
        == expected
    )


def test_slots_are_sorted_by_range_and_zero_padded():
    enemies = [create_unattended_brig(y_m=y_m) for y_m in (2000, 500, 4500, -500)]
    observed = get_initial_observation(make_ship(), *enemies, create_unattended_brig("crown", x_m=125))
    assert [observed[f"enemy{slot}.range"] for slot in range(3)] == pytest.approx([0.5, 0.5, 0.8])
    assert [observed[f"enemy{slot}.bearing_sin"] for slot in range(3)] == [-1, 1, -1]
    assert (observed["other0.present"], observed["other0.range"]) == pytest.approx((1, 0.2))
    assert not any(value for name, value in observed.items() if name.startswith(("other1", "other2")))


def test_coincident_ships_give_finite_observation():
    assert np.isfinite([*get_initial_observation(make_ship(), create_unattended_brig()).values()]).all()


def test_struck_enemy_moves_to_other_slots():
    env = gym_env(create_alongside_setup(commander="none", modifiers=LOW_MORALE), rules=load_fixed_rules())
    env.reset(seed=0)
    while not (result := env.step(encode_action(port=GunOrder("port", "fire-at-will"))))[2]:
        assert label_observation(env, result[0])["enemy0.present"]
    assert (
        label_observation(env, result[0])["enemy0.present"],
        label_observation(env, result[0])["other0.present"],
    ) == (0, 1)


def test_observation_matches_snapshot():
    env = make_parallel_env(Setup([make_ship(), make_ship("brig", "cabal", y_m=150)]))
    env.reset(seed=0)
    orders = encode_action(helm=Helm(0.5), sail=SetSail("full"), port=GunOrder("port", "load"))
    for _ in range(45):
        observations = env.step({"crown_0": orders})[0]
    own, enemy = env.battle.snapshot().ships
    expected = {
        "speed": own.speed_kn / 15,
        "turn": own.turn_deg_s / 20,
        "no_go": own.no_go_deg / 90,
        "helm": 0.5,
        "rudder": own.rudder_deg / own.rudder_limit_deg,
        "sail": 1,
        "canvas": own.canvas / 2,
        "auto_trim": 1,
        "fore_angle": own.fore.angle_deg / 90,
        "main_pressure": own.main.pressure,
        "sail_crew": own.sail_crew.present / own.sail_crew.needed,
        "guns": own.particulars.gun_count / 128,
        "flagship": 1,
        "signal": 0,
        "port.manned": 1,
        "port.firing": 0,
        "port.crew": own.port.crew.present / own.port.crew.needed,
        "port.load": own.port.load,
        "port.loaded": own.port.loaded / own.port.guns,
        "starboard.manned": 0,
        "enemy0.speed": enemy.speed_kn / 15,
        "enemy0.canvas": 0.5,
        "enemy0.guns": enemy.particulars.gun_count / 128,
    }
    observed = label_observation(env, observations["crown_0"])
    assert {name: observed[name] for name in expected} == pytest.approx(expected)
