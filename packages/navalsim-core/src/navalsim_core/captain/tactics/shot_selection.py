"""The captain's choice of shot type."""

from navalsim_core.captain.blackboard import TRACK_POINTS, Blackboard, PlannerScratch, queue_command
from navalsim_core.captain.model.damage_table import estimate_loading_s
from navalsim_core.sim.commands import SET_SHOT
from navalsim_core.sim.crew.morale import is_crippled
from navalsim_core.sim.enums import CHAIN, DOUBLE, ROUND, SHOTS, STEP_S
from navalsim_core.sim.geometry import get_distance
from navalsim_core.sim.gunnery.guns import to_gun_fraction
from navalsim_core.sim.rigging.masts import get_spar_strength
from navalsim_core.sim.runtime.deterministic_math import hypot
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.sailing.sails import get_lost_canvas, has_masts
from navalsim_core.sim.state import Battery, Ship, State

_AUTO_SHOT = len(SHOTS)  # a value of `loads`
_FLEEING_COS = 0.5  # the cosine of the angle within which an enemy is heading away


@jit
def update_shot_orders(state: State, ship: Ship, memory: Blackboard, scratch: PlannerScratch) -> None:
    """Order each battery's shot type: `stats.loads`, or the best for the predicted range of its next shot."""
    for battery_index in range(2):
        shot = memory.stats.loads
        if shot == _AUTO_SHOT:
            ready_s = estimate_loading_s(state, ship.batteries[battery_index], memory.firepower)
            range_m = predict_shot_range(memory, scratch, battery_index, ready_s)
            shot = select_shot(state, ship, memory, ship.batteries[battery_index], range_m)
        if shot != ship.batteries[battery_index].shot:
            queue_command(memory, SET_SHOT, battery_index, float(shot))


@jit
def select_shot(state: State, ship: Ship, memory: Blackboard, battery: Battery, range_m: float) -> int:
    """Return chain if the target flees, double if near, chain if far or a spar is weak, else round.

    Chain is never selected beyond its effective range, or against a target with little rig left to lose.
    """
    stats, enemy = memory.stats, state.ships[memory.target]
    is_chain_useful = (
        has_masts(enemy)
        and not is_crippled(enemy)
        and range_m < stats.chain_reach_share * compute_chain_range(state, battery)
    )
    if is_chain_useful and is_target_fleeing(state, ship, memory):
        return CHAIN
    if range_m < stats.double_within_m:
        return DOUBLE
    has_weak_spar = get_min_spar_strength(enemy) < stats.chain_soundness
    return CHAIN if is_chain_useful and (has_weak_spar or range_m > stats.chain_beyond_m) else ROUND


@jit
def compute_chain_range(state: State, battery: Battery) -> float:
    """Return the mean maximum range of the guns of `battery` with chain shot."""
    total_m = 0.0
    for gun_index in range(battery.first_gun, battery.end_gun):
        total_m += state.gun_stats[gun_index + CHAIN * len(state.guns)].max_range_m
    return to_gun_fraction(battery, total_m)


@jit
def predict_shot_range(
    memory: Blackboard, scratch: PlannerScratch, battery_index: int, from_s: float
) -> float:
    """Return the mean planned range after `from_s`, weighted by shot value squared; else the final range."""
    total_m = total_weight = 0.0
    for point_index in range(TRACK_POINTS):
        own, enemy = scratch.own[point_index], scratch.enemy[point_index]
        value = (
            memory.shot_values[battery_index * TRACK_POINTS + point_index]
            if (point_index + 1) * memory.interval_s >= from_s
            else 0.0
        )
        weight = value * value + (1e-12 if point_index == TRACK_POINTS - 1 else 0.0)
        total_m += weight * get_distance(own, enemy)
        total_weight += weight
    return total_m / total_weight


@jit
def get_min_spar_strength(ship: Ship) -> float:
    """Return the lowest strength of any standing spar of `ship`."""
    min_strength = 1.0
    for mast_index in range(ship.stats.mast_count):
        mast = ship.rig.masts[mast_index]
        for spar in range(2):
            if mast.spars[spar].fell_step == 0:
                min_strength = min(min_strength, get_spar_strength(mast, spar))
    return min_strength


@jit
def is_target_fleeing(state: State, ship: Ship, memory: Blackboard) -> bool:
    """Return True if the target has steered away for `chain_after_s`, above topsails, with all spars."""
    enemy = state.ships[memory.target]
    dx, dy = enemy.x_m - ship.x_m, enemy.y_m - ship.y_m
    steady_s = (state.worlds[0].step - memory.enemy_turn_step) * STEP_S
    return (
        memory.enemy_turn_sign == 0
        and steady_s > memory.stats.chain_after_s
        and dx * enemy.bow_x + dy * enemy.bow_y > _FLEEING_COS * hypot(dx, dy)
        and enemy.canvas > 1.0
        and get_lost_canvas(enemy) == 0.0
    )
