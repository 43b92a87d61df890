"""Builds a battle's step-0 state arrays from its set-up."""

import numpy as np

from navalsim_core.battle.setup.setup import Setup, ShipSetup
from navalsim_core.battle.setup.start_positions import get_line_indices, initialize_weather, place_ships
from navalsim_core.captain.blackboard import Blackboard
from navalsim_core.rules.features import derive_features
from navalsim_core.rules.loading.pruning import Selection
from navalsim_core.rules.officers import resolve_officers
from navalsim_core.rules.rules import Rules
from navalsim_core.rules.ship_template import ShipTemplate
from navalsim_core.rules.stat_packing import extract_air_properties
from navalsim_core.sim.initial_state import initialize_state
from navalsim_core.sim.runtime.structs import StructArray, allocate_structs, get_dtype
from navalsim_core.sim.state import Gun, Ship, World
from navalsim_core.sim.stats import GunStats
from navalsim_core.snapshot.static_data import StaticBattleData


def create_initial_state(
    setup: Setup, rules: Rules
) -> tuple[StaticBattleData, StructArray, StructArray, StructArray, StructArray]:
    """Return the static data, and the step-0 world, ship, gun and blackboard arrays, for `setup`."""
    rules = rules.under(setup.ruleset)
    templates = [get_ship_template(ship, rules) for ship in setup.ships]
    guns = allocate_structs(Gun, sum(len(template.guns) for template in templates))
    gun_stats = _build_gun_stats(templates)
    guns["fired_step"], guns["reload_s"] = -1, gun_stats["reload_s"][: len(guns)]

    ships = allocate_structs(Ship, len(templates))
    world = allocate_structs(World, 1)
    world["rng_state"], world["air"] = setup.seed, extract_air_properties(rules._world)
    initialize_weather(world, setup, rules._world[0])
    place_ships(ships, setup, rules._world[0], float(world["wind_from_deg"][0]))
    gun_offset = 0
    for ship, template in zip(ships, templates, strict=True):
        ship["stats"] = template.stats[0]
        for battery_index, battery in enumerate(ship["batteries"]):
            in_battery = template.guns["battery"] == battery_index
            battery["first_gun"] = gun_offset
            battery["end_gun"] = gun_offset = gun_offset + int(in_battery.sum())
            battery["arc_slope"] = template.guns["arc_slope"][in_battery].max(initial=0.0)
            ship["stations"][battery_index]["needed"] = template.guns["crew"][in_battery].sum()

    initialize_state(world, ships)

    particulars = tuple(template.particulars for template in templates)
    names = tuple(
        f"{ship_class.label} {line_index + 1}"
        for ship_class, line_index in zip(particulars, get_line_indices(setup), strict=True)
    )
    grades = tuple(ship_setup.grade for ship_setup in setup.ships)
    blackboards = _create_blackboards(setup, rules)
    officers = [resolve_officers(ship_setup.officers, rules.officers) for ship_setup in setup.ships]
    static_data = StaticBattleData(
        setup.ruleset,
        derive_features(ships["stats"], rules._world, any(officers)),
        setup.conditions.hour,
        names,
        grades,
        tuple(tuple(officer.key for officer in ship_officers) for ship_officers in officers),
        tuple(tuple(officer.name for officer in ship_officers) for ship_officers in officers),
        particulars,
        gun_stats,
        tuple(blackboards["stats"]["interval_m"].tolist()),
    )
    return static_data, world, ships, guns, blackboards


def prune_rules(setup: Setup, rules: Rules) -> Rules:
    """Return the subset of `rules` that a battle from `setup` reads, fixed to its rule set, for a record."""
    rules = rules.under(setup.ruleset)
    selection = Selection(
        frozenset(rules._parse_class_key(ship.ship_class) for ship in setup.ships),
        frozenset(
            officer.key for ship in setup.ships for officer in resolve_officers(ship.officers, rules.officers)
        ),
        frozenset(ship.grade for ship in setup.ships),
    )
    return rules._get_subset(selection)


def get_ship_template(ship: ShipSetup, rules: Rules) -> ShipTemplate:
    return rules._get_template(
        rules._parse_class_key(ship.ship_class), rules._collect_modifiers(ship.officers, ship.modifiers)
    )


def get_captain_stats(ship: ShipSetup, rules: Rules) -> StructArray:
    modifiers = rules._collect_modifiers(ship.officers, ship.modifiers)
    return rules._get_captain_stats(rules._parse_class_key(ship.ship_class), ship.grade, modifiers)


def _build_gun_stats(templates: list[ShipTemplate]) -> StructArray:
    """Return stats for every gun with round shot, then with chain and double if any ship has special shot."""
    guns_by_shot = [[template.guns for template in templates]]
    if any(template.stats["special_shot"][0] for template in templates):
        guns_by_shot += [
            [template.special_guns[shot_index] for template in templates] for shot_index in range(2)
        ]
    buffer = bytearray(b"".join(guns.view(np.uint8).data for shot_guns in guns_by_shot for guns in shot_guns))
    stats = np.frombuffer(buffer, get_dtype(GunStats))
    stats_by_shot = stats.reshape(len(guns_by_shot), -1)
    stats_by_shot["ship"] = np.repeat(
        np.arange(len(templates)), [len(template.guns) for template in templates]
    )
    stats_by_shot["gun_index"] = np.arange(stats_by_shot.shape[1])
    return stats


def _create_blackboards(setup: Setup, rules: Rules) -> StructArray:
    blackboards = allocate_structs(Blackboard, len(setup.ships))
    blackboards["rng_state"] = setup.seed
    for blackboard, ship_setup in zip(blackboards, setup.ships, strict=True):
        blackboard["stats"] = get_captain_stats(ship_setup, rules)[0]
        blackboard["fleeing"] = setup.conditions.start == "chase" and ship_setup.side == "cabal"
        blackboard["pursuing"] = setup.conditions.start == "chase" and ship_setup.side == "crown"
    return blackboards
