"""Breaks down one ship's stat into its base value and modifiers, including those from battle damage."""

import numpy as np
from attrs import evolve

from navalsim_core.battle.setup.setup import ShipSetup
from navalsim_core.errors import NavalsimError
from navalsim_core.rules.loading.stat_registry import GUN_STATS, STATS
from navalsim_core.rules.modifiers import Explanation, Modifier, build_explanation, parse_stat_name
from navalsim_core.rules.rules import Rules
from navalsim_core.sim.damage_modifiers import compute_morale_multiplier, compute_rig_multiplier
from navalsim_core.sim.runtime.structs import StructArray
from navalsim_core.validation import parse_int

_DYNAMIC_MODIFIERS = {
    "drive": ("rig damage", compute_rig_multiplier),
    "work_rate": ("morale", compute_morale_multiplier),
}


def explain_stat(
    rules: Rules, ship_setup: ShipSetup, state: StructArray, name: str, gun_index: int | None
) -> Explanation:
    name, catalogue = parse_stat_name(name), rules._catalogue
    if name in GUN_STATS:
        mounts = rules.classes[ship_setup.ship_class].guns
        if not mounts:
            raise NavalsimError(f"{name} is a gun stat, but class {ship_setup.ship_class} has no guns")
        mount = mounts[parse_int(gun_index, f"{name} belongs to a gun, so gun", 0, len(mounts) - 1)]
        values = catalogue.get_gun_values(mount.pounds, mount.kind)
    else:
        values = catalogue.get_captain_values(ship_setup.ship_class, ship_setup.grade)
    modifiers = rules._collect_modifiers(ship_setup.officers, ship_setup.modifiers)
    explanation = build_explanation(catalogue, ship_setup.ship_class, STATS[name], values[name], modifiers)
    if name not in _DYNAMIC_MODIFIERS:
        return explanation
    source, multiplier = _DYNAMIC_MODIFIERS[name]
    dynamic_modifier = Modifier(name, multiply=multiplier(state.view(np.recarray)[0]), source=source)
    return evolve(explanation, modifiers=(*explanation.modifiers, dynamic_modifier))
