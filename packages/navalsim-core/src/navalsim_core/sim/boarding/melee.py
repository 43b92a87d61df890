"""Melee between two lashed ships, and attempts to cut free. Updated once per second."""

import math

from navalsim_core.sim.allegiance import is_active
from navalsim_core.sim.boarding.grapples import (
    MAX_BOARDING_GAP_M,
    append_pair_event,
    cut_free,
    get_lashed_s,
    throw_grapnels,
)
from navalsim_core.sim.boarding.lashing import compute_hull_gap
from navalsim_core.sim.boarding.prizes import take_prize
from navalsim_core.sim.crew.morale import reduce_morale
from navalsim_core.sim.crew.stations import count_fit_men
from navalsim_core.sim.enums import MELEE, STEPS_PER_S
from navalsim_core.sim.runtime.deterministic_math import clamp, compute_normal_cdf, move_toward
from navalsim_core.sim.runtime.jit import jit
from navalsim_core.sim.runtime.rng import sample_normal, sample_uniform
from navalsim_core.sim.runtime.structs import Array
from navalsim_core.sim.state import Event, Ship, World

# Tuning guesses.
_ADVANTAGE_SCALE = 7.0  # scales (a − b) / (a + b), so the gain rate saturates at odds of 4 to 3
_GAIN_NOISE = 1.5  # standard deviation of one second's gain, relative to the maximum rate
_UNOPPOSED_RATE_FACTOR = 5.0  # multiplies the maximum rate in a recall or across an undefended deck
_MIN_MORALE_FACTOR = 0.4  # melee strength at zero morale, relative to full morale

_CLAMPED_NOISE_VARIANCE = 0.65  # of `_GAIN_NOISE` × a normal sample, clamped to [-1, 1]
_MIN_REMAINING_S = 1e-6


@jit
def update_boarding(world: World, ships: Array[Ship], events: Array[Event]) -> None:
    """Advance grappling and melee by 1 s for all `ships`, appending to `events`."""
    for ship in ships:
        boarding = ship.boarding
        if boarding.lashed and ship.index < boarding.partner:
            update_lashed_pair(world, events, ship, ships[boarding.partner])
    for ship in ships:
        boarding = ship.boarding
        if boarding.ordered and not boarding.lashed and world.step >= boarding.ready_step:
            throw_grapnels(world, ships, events, ship)


@jit
def update_lashed_pair(world: World, events: Array[Event], a: Ship, b: Ship) -> None:
    is_attacking = a.boarding.ordered or b.boarding.ordered
    for ship in (a, b):
        ship.boarding.previous_gain = ship.boarding.gain
        needs_boarders = is_active(ship) and (is_attacking or a.boarding.gain != 0.0)
        ship.boarders.needed = int(ship.stats.boarders_share * count_fit_men(ship)) if needs_boarders else 0

    if not is_attacking:
        if a.boarding.gain == 0.0:
            cutter, other = (b, a) if a.struck else (a, b)
            cut_free(world, events, cutter, other)
        else:
            set_gain(
                a, b, move_toward(a.boarding.gain, 0.0, _UNOPPOSED_RATE_FACTOR * get_max_gain_rate(a, b))
            )
    elif not try_cut_free(world, events, a, b) and can_boarders_cross(world, a, b):
        resolve_melee_round(world, events, a, b)


@jit
def try_cut_free(world: World, events: Array[Event], a: Ship, b: Ship) -> bool:
    """Let a defender with zero `gain` cut free with probability `cut_free_per_s`. Return True on success."""
    for ship, other in ((a, b), (b, a)):
        accepts_lashing = ship.boarding.ordered or ship.struck
        if (
            not accepts_lashing
            and ship.boarding.gain == 0.0
            and sample_uniform(ship.boarding) < ship.stats.cut_free_per_s
        ):
            cut_free(world, events, ship, other)
            return True
    return False


@jit
def can_boarders_cross(world: World, a: Ship, b: Ship) -> bool:
    """Return True if an attacker's boarders have had time to arm, and have crossed or are near enough to."""
    for ship in (a, b):
        armed = world.step - ship.boarding.lashed_step >= ship.stats.call_boarders_s * STEPS_PER_S
        if ship.boarding.ordered and armed:
            return ship.boarding.gain != 0.0 or compute_hull_gap(a, b)[0] < MAX_BOARDING_GAP_M
    return False


@jit
def compute_melee_strength(
    ship: Ship, enemy: Ship, boarder_count: float, morale: float, repelling: bool
) -> float:
    """Return `boarder_count` weighted by prowess, `morale`, side height and, if `repelling`, defence."""
    stats, own_m, enemy_m = ship.stats, ship.stats.side_height_m, enemy.stats.side_height_m
    morale_factor = _MIN_MORALE_FACTOR + (1.0 - _MIN_MORALE_FACTOR) * morale
    height_factor = 1.0 + stats.height_edge * (own_m - enemy_m) / (own_m + enemy_m)
    return (
        boarder_count * stats.prowess * morale_factor * height_factor * (stats.defence if repelling else 1.0)
    )


@jit
def compute_advantage(a_strength: float, b_strength: float) -> float:
    """Return the scaled difference of two melee strengths, which is 0 if they are equal."""
    return _ADVANTAGE_SCALE * ((a_strength - b_strength) / (a_strength + b_strength + 1e-9))


@jit
def sample_gain_change(a: Ship, b: Ship, advantage: float) -> float:
    """Return one round's random change in the `gain` of `a`, whose `advantage` over `b` is given."""
    change = get_max_gain_rate(a, b) * clamp(advantage + _GAIN_NOISE * sample_normal(a.boarding), -1.0, 1.0)
    if get_melee_noise(a, b) > 0.0:
        change += get_melee_noise(a, b) * sample_normal(a.boarding)
    return change


@jit
def compute_gain_moments(a: Ship, b: Ship, advantage: float) -> tuple[float, float]:
    """Return the approximate mean and variance of `sample_gain_change`."""
    # The clamp is the distribution function of a uniform variable on [-1, 1], whose variance is 1/3.
    mean = 2.0 * compute_normal_cdf(advantage / math.sqrt(_GAIN_NOISE * _GAIN_NOISE + 1.0 / 3.0)) - 1.0
    rate, noise = get_max_gain_rate(a, b), get_melee_noise(a, b)
    return rate * mean, rate * rate * _CLAMPED_NOISE_VARIANCE * (1.0 - mean * mean) + noise * noise


@jit
def compute_escalation(a: Ship, b: Ship, lashed_s: float, interval_s: float) -> float:
    """Return the factor by which `gain` grows in the `interval_s` after `lashed_s`.

    It diverges at `melee_limit_s`, where any lead therefore ends the melee. It is 1 if there is no limit.
    """
    limit_s = max(a.stats.melee_limit_s, b.stats.melee_limit_s)
    if limit_s == 0.0:
        return 1.0
    ratio = max(limit_s - lashed_s, interval_s) / max(limit_s - lashed_s - interval_s, _MIN_REMAINING_S)
    return ratio * ratio


@jit
def resolve_melee_round(world: World, events: Array[Event], a: Ship, b: Ship) -> None:
    """Inflict casualties and shift `gain` to the stronger ship. At 1 it captures or repels the other."""
    gain = a.boarding.gain
    if a.struck or b.struck:
        gain += get_max_gain_rate(a, b) * (_UNOPPOSED_RATE_FACTOR if b.struck else -_UNOPPOSED_RATE_FACTOR)
    else:
        a_strength = compute_melee_strength(a, b, a.boarders.present, a.morale, not a.boarding.ordered)
        b_strength = compute_melee_strength(b, a, b.boarders.present, b.morale, not b.boarding.ordered)
        gain += sample_gain_change(a, b, compute_advantage(a_strength, b_strength))
        gain *= compute_escalation(a, b, get_lashed_s(world, a), 1.0)
        inflict_melee_casualties(world, events, a, b, a_strength)
        inflict_melee_casualties(world, events, b, a, b_strength)
    set_gain(a, b, clamp(gain, -1.0, 1.0))

    winner, loser = (a, b) if a.boarding.gain > 0.0 else (b, a)
    if winner.boarding.gain == 1.0 and winner.boarding.ordered:
        take_prize(world, events, winner, loser)
    elif winner.boarding.gain == 1.0:
        loser.boarding.ordered = False
        reduce_morale(world, loser, 0, loser.stats.repulse_shock)
        cut_free(world, events, winner, loser)


@jit
def get_max_gain_rate(a: Ship, b: Ship) -> float:
    """Return the maximum change in `gain` per second that superior strength gives against a defended deck."""
    return 2.0 / (a.stats.carry_s + b.stats.carry_s)


@jit
def get_melee_noise(a: Ship, b: Ship) -> float:
    return 0.5 * (a.stats.melee_noise + b.stats.melee_noise)


@jit
def set_gain(a: Ship, b: Ship, gain: float) -> None:
    a.boarding.gain, b.boarding.gain = gain, -gain


@jit
def inflict_melee_casualties(
    world: World, events: Array[Event], ship: Ship, enemy: Ship, strength: float
) -> None:
    expected_casualties = ship.stats.melee_loss_per_s * strength
    casualties = min(
        int(expected_casualties + sample_uniform(ship.boarding)),
        enemy.boarders.present,
        count_fit_men(enemy) - 1,
    )
    enemy.boarders.present -= casualties
    enemy.casualties += casualties
    reduce_morale(world, enemy, casualties, 0.0)
    append_pair_event(world, events, MELEE, ship, enemy).casualties = casualties
