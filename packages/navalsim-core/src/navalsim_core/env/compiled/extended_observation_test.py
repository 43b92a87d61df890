import pytest

from navalsim_core import Board, Conditions, GunOrder, Modifier, SetShot, SetStaysails, Setup
from navalsim_core.testing.battles import NEVER_STRIKES, make_ship
from navalsim_core.testing.environments import encode_extended_action, label_observation, make_parallel_env


def create_parallel_course_env(separation_m, *modifiers):
    enemy = make_ship(
        "brig", "cabal", y_m=separation_m, sail="none", speed_kn=0, modifiers=[*NEVER_STRIKES, *modifiers]
    )
    env = make_parallel_env(
        Setup([make_ship(sail="none", speed_kn=0), enemy], conditions=Conditions(weather="steady")),
        ruleset="extended",
    )
    env.reset(seed=0)
    return env


def step_until(env, chosen_action, predicate):
    """Repeat `chosen_action` until `predicate(ships)` holds. Return each observation, then each ship."""
    for _ in range(600):
        observations = env.step({"crown_0": chosen_action})[0]
        if predicate(ships := env.battle.snapshot().ships):
            return *(label_observation(env, observation) for observation in observations.values()), *ships
    pytest.fail("it never happened")


def filter_prefix(observed, prefix):
    return {name.removeprefix(prefix): value for name, value in observed.items() if name.startswith(prefix)}


def test_mast_observations_match_snapshot_for_both_ships():
    env = create_parallel_course_env(
        80, Modifier("mast_frailty", multiply=5), Modifier("rigging_frailty", multiply=5)
    )
    chain = encode_extended_action(port=GunOrder("port", "fire-at-will"), port_shot=SetShot("port", "chain"))
    own_observation, enemy_observation, _, brig = step_until(
        env, chain, lambda ships: ships[1].canvas_standing < 1
    )
    observed = filter_prefix(own_observation, "extended.enemy0.")
    assert observed == filter_prefix(enemy_observation, "extended.own.")
    assert observed["canvas_standing"] == pytest.approx(brig.canvas_standing)
    assert observed["men"] == pytest.approx((brig.complement - brig.casualties) / 1000)
    for side in ("port", "starboard"):
        assert observed[f"{side}.masked"] == pytest.approx(getattr(brig, side).masked / brig.port.guns)
    for mast_index, mast in enumerate(brig.masts):
        fallen = mast.lower if mast.lower.wreck else mast.topmast
        wreck = fallen.wreck * (-1 if fallen.fell_to == "port" else 1)
        expected = {"lower": mast.lower.soundness, "topmast": mast.topmast.soundness, "wreck": wreck}
        assert filter_prefix(observed, f"mast{mast_index}.") == pytest.approx(expected)
    assert not any(filter_prefix(observed, "mast2.").values())
    assert not any(filter_prefix(own_observation, "extended.enemy1.").values())


def test_observation_distinguishes_ordered_and_loaded_shot():
    orders = encode_extended_action(
        port=GunOrder("port", "load"),
        port_shot=SetShot("port", "double"),
        starboard_shot=SetShot("starboard", "chain"),
    )
    own_observation, *_ = step_until(
        create_parallel_course_env(2000), orders, lambda ships: ships[0].port.loaded
    )
    active_fields = {
        name
        for name, value in filter_prefix(own_observation, "extended.own.").items()
        if value == 1 and ("port" in name or "starboard" in name)
    }
    assert active_fields == {"port.double_ordered", "port.double", "starboard.chain_ordered"}


def test_boarding_is_observed_for_both_ships():
    board = encode_extended_action(board=Board(True))
    own_observation, _, frigate, _ = step_until(
        create_parallel_course_env(14), board, lambda ships: ships[0].boarding.gain > 0.1
    )
    own, enemy, gain = (
        filter_prefix(own_observation, "extended.own."),
        filter_prefix(own_observation, "extended.enemy0."),
        frigate.boarding.gain,
    )
    assert (own["board"], own["grappled"], own["gain"]) == pytest.approx((1, 1, gain))
    assert (enemy["board"], enemy["grappled"], enemy["gain"]) == pytest.approx((0, 1, -gain))


def test_weather_and_staysail_observations_match_snapshot():
    ships = [make_ship("seventy-four", sail="full"), make_ship("brig", "cabal", y_m=3000)]
    env = make_parallel_env(Setup(ships, ruleset="extended", conditions=Conditions(wind_kn=33)))
    env.reset(seed=0)
    chosen_action = encode_extended_action(staysails=SetStaysails(True))
    own_observation, _, own, _ = step_until(env, chosen_action, lambda ships: ships[0].staysails == 1)
    assert filter_prefix(own_observation, "extended.weather.") == pytest.approx(
        {
            "wind": 33 / 60,
            "gust": own.wind_kn / 33 - 1,
            "sea": env.battle.snapshot().wind.sea_m / 10,
            "heel": own.heel_deg / 30,
            "overpressed": own.overpressed,
            "staysails_ordered": 1,
            "staysails": 1,
            "port_shut": 0,
            "starboard_shut": 1,
        },
        abs=1e-6,
    )
    assert own.overpressed > 0
