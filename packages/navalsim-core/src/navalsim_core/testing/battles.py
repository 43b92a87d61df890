"""Battle builders and rule sets for core's tests. Levers are fixed, so retuning the game changes no test."""

import functools
import os
import subprocess
import sys
import textwrap

from navalsim_core import Battle, Conditions, Modifier, Setup, ShipSetup, load_rules

LEVERS = {
    "reload": ("time_scales", 0.16),
    "crew_movement": ("time_scales", 0.08),
    "sail_handling": ("time_scales", 0.035),
    "dispersion": ("accuracy", 1),
    "casualties": ("hit_effect", 1),
    "rig_damage": ("hit_effect", 1),
    "mast_damage": ("hit_effect", 1),
    "losses": ("breaking_point", 1),
    "spread": ("breaking_point", 0),
    "recovery": ("breaking_point", 1),
}
SQUARE_RIGGERS = ("brig", "frigate", "seventy-four", "first-rate")
CLASSES = ("cutter", *SQUARE_RIGGERS)
NEVER_STRIKES = (Modifier("breaking_loss", multiply=10),)


def mark_guess(value):
    """Return a data file entry for `value`, marked as a tuning guess."""
    return {"base": value, "mark": "tuning guess"}


@functools.cache
def load_fixed_rules(**levers):
    """Return the built-in rules with `LEVERS` set for all classes, overridden by the `levers` keywords."""
    groups = {}
    for name, (group, value) in LEVERS.items():
        groups.setdefault(group, {})[name] = mark_guess(levers.pop(name, value))
    assert not levers, f"no such lever: {levers}"
    return load_rules({"levers": {**groups, "classes": dict.fromkeys(load_rules().classes, groups)}})


FEATURES = {
    "masts": {"mast_frailty": 1.5, "rigging_frailty": 0.08, "mast_strain": 0.25},
    "wreck": {"wreck_drag": 3, "wreck_span": 0.6, "clear_wreck_s": 1800},
    "shot": {
        "special_shot": 1,
        "chain_range_share": 0.667,
        "chain_spread_ft": 6,
        "chain_tear": 3,
        "chain_height_share": 0.4,
        "double_speed_share": 0.71,
        "double_scatter": 1.6,
    },
    "chasers": {
        "bow_chasers": 2,
        "stern_chasers": 2,
        "bow_arc_deg": 20,
        "stern_arc_deg": 23.5,
        "shift_chasers_s": 160,
        "chaser_range_yd": 900,
        "chaser_chain_yd": 200,
    },
    "boarding": {
        "grapple_ft": 60,
        "grapple_kn": 4,
        "haul_ft_s": 3,
        "regrapple_s": 30,
        "boarders_share": 0.6,
        "call_boarders_s": 12,
        "defence": 1.2,
        "height_edge": 0.8,
        "carry_s": 60,
        "melee_loss_per_s": 0.0012,
        "prize_crew_share": 0.1,
    },
}


def load_feature_rules(*features, **stats):
    """Return Extended rules with fixed levers and only `features` enabled, overridden by `stats`."""
    launch = load_fixed_rules()
    values = {name: stat._neutral for name, stat in launch.stats.items() if stat._neutral is not None}
    values = {name: value for name, value in values.items() if name not in launch.data()["crew"]["stats"]}
    for feature in features:
        values |= FEATURES[feature]
    files = {name: launch.data()[name] for name in ("levers", "captain", "crew")}
    files["hits"] = {
        "stats": launch.data()["hits"]["stats"]
        | {name: mark_guess(value) for name, value in (values | stats).items()}
    }
    files["world"] = {"stats": {"weather": mark_guess(0)}}
    return load_rules(files, ruleset="extended")


def create_extended_battle(rules, *ships, seed=0, **conditions):
    return Battle(Setup(ships, seed, ruleset="extended", conditions=Conditions(**conditions)), rules)


def make_ship(ship_class="frigate", side="crown", **overrides):
    """Return a `ShipSetup`, by default a player ship at the origin heading east in a north wind."""
    return ShipSetup(
        ship_class, side, **{"commander": "player", "x_m": 0, "y_m": 0, "heading_deg": 90, **overrides}
    )


def create_battle(*ships, seed=0, **levers):
    return Battle(Setup(ships, seed), load_fixed_rules(**levers))


def create_solo_battle(ship_class="frigate", **overrides):
    return create_battle(make_ship(ship_class, **overrides))


def create_spaced_battle(ship_class, starts, **overrides):
    """Return a battle of ships 10 km apart, one per `make_ship` keyword dict in `starts` (at most 64)."""
    ships = [
        make_ship(ship_class, x_m=10_000 * index, **overrides, **start) for index, start in enumerate(starts)
    ]
    return create_battle(*ships)


def command_all(battle, *commands):
    """Queue `commands` for every ship in `battle`."""
    for ship_index in range(len(battle.setup.ships)):
        for command in commands:
            battle.command(ship_index, command)


def get_ship(battle, ship_index=0):
    return battle.snapshot().ships[ship_index]


def get_events(battle, kind):
    return [event for event in battle.snapshot().events if event.kind == kind]


def run_subprocess(script, **environment):
    """Run Python `script` with extra `environment` variables, and return its stripped stdout."""
    command = [sys.executable, "-c", textwrap.dedent(script)]
    result = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def run_until(battle, predicate, *, timeout_s=600, interval_s=0.05):
    """Run `battle` until `predicate(snapshot)` is true, and return the elapsed simulated seconds."""
    start_s = battle.time_s
    while not predicate(battle.snapshot()):
        assert battle.time_s - start_s < timeout_s, f"still waiting after {timeout_s} s"
        battle.run(seconds=interval_s)
    return battle.time_s - start_s
