"""The shipyard's preview battle: ships in formation under full sail, with no enemy."""

import math
from collections.abc import Sequence

from attrs import evolve

from navalsim_core import SIDES, Battle, Conditions, Explanation, Modifier, Rules, Setup, ShipClass, ShipSetup
from navalsim_view.session.local import LocalSession

VIEW_BEARING_DEG = 48.0
"""The bearing off the bow from which the ships appear side by side, with the first on the left."""

_WIND_ANGLE_DEG = 115.0
_SETTLING_S = 90
_CORRECTION_PASSES = 3


def start_preview(classes: Sequence[str], rules: Rules) -> LocalSession:
    """Return a session with one ship of each of `classes`, all on one course at the slowest one's speed."""
    wind = _create_battle([ShipSetup(classes[0], SIDES[0])], rules).snapshot().wind
    course_deg = wind.from_deg + _WIND_ANGLE_DEG
    line_bearing_rad = math.radians(course_deg + VIEW_BEARING_DEG - 90)
    ships, offset_m = [], 0.0
    for class_key in classes:
        offset_m += (half_spacing_m := _compute_spacing_m(rules.classes[class_key]) / 2)
        x_m, y_m = offset_m * math.sin(line_bearing_rad), offset_m * math.cos(line_bearing_rad)
        ships.append(
            ShipSetup(
                class_key, SIDES[0], commander="none", x_m=x_m, y_m=y_m, heading_deg=course_deg, sail="full"
            )
        )
        offset_m += half_spacing_m
    for _ in range(_CORRECTION_PASSES * (len(ships) > 1)):
        ships = _match_course_and_speed(ships, course_deg, rules)
    return LocalSession(_run_to_steady_state(ships, rules))


def explain_slowest_reload(session: LocalSession, ship_index: int) -> Explanation | None:
    """Return None if the ship has no guns."""
    gun_indices = range(session.state.snapshot.ships[ship_index].particulars.gun_count)
    return max(
        (session.battle.explain(ship_index, "reload_s", gun=gun_index) for gun_index in gun_indices),
        key=lambda explanation: explanation.effective,
        default=None,
    )


def _compute_spacing_m(particulars: ShipClass) -> float:
    """Return the width that a ship needs, as seen from its bow or quarter."""
    return 1.3 * max(particulars.length_m, 0.9 * particulars.mast_height_m, 3 * particulars.beam_m)


def _create_battle(ships: list[ShipSetup], rules: Rules) -> Battle:
    return Battle(Setup(ships, ruleset=rules.ruleset, conditions=Conditions(weather="steady")), rules)


def _run_to_steady_state(ships: list[ShipSetup], rules: Rules) -> Battle:
    """Return a battle of `ships` that has run until speeds and wakes are steady."""
    battle = _create_battle(ships, rules)
    battle.run(seconds=_SETTLING_S)
    return battle


def _match_course_and_speed(ships: list[ShipSetup], course_deg: float, rules: Rules) -> list[ShipSetup]:
    """Return `ships` with headings corrected for leeway, and speeds reduced to that of the slowest."""
    ship_states = _run_to_steady_state(ships, rules).snapshot().ships
    speeds_kn = [state.speed_kn / math.cos(math.radians(state.leeway_deg)) for state in ship_states]
    corrected = []
    for ship, state, speed_kn in zip(ships, ship_states, speeds_kn, strict=True):
        best_kn = state.particulars.best_speed_kn * (min(speeds_kn) / speed_kn if speed_kn > 0 else 1)
        change_kn = (
            max(best_kn, rules.stats["best_speed_kn"].low) - rules.classes[ship.ship_class].best_speed_kn
        )
        modifiers = (Modifier("best_speed_kn", add=change_kn),)
        corrected.append(evolve(ship, heading_deg=course_deg - state.leeway_deg, modifiers=modifiers))
    return corrected
