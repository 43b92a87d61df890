"""The probability of winning a melee, shared by snapshots and captains.

It integrates the rules of `melee.py` forward, keeping a mean and a variance for `gain` and for each ship's
casualties. A melee ends when `gain` reaches 1 or -1, or when either ship's morale reaches 0. These are
treated as independent competing risks. Both ships' orders are assumed to stand, and other ships' fire is
ignored.
"""

import math
from typing import NamedTuple

from navalsim_core.sim.allegiance import is_active
from navalsim_core.sim.boarding.grapples import get_lashed_s
from navalsim_core.sim.boarding.gunfire_forecast import forecast_gunfire, predict_gun_casualties
from navalsim_core.sim.boarding.melee import (
    compute_advantage,
    compute_escalation,
    compute_gain_moments,
    compute_melee_strength,
)
from navalsim_core.sim.crew.morale import compute_morale_loss, is_crippled
from navalsim_core.sim.crew.stations import count_fit_men
from navalsim_core.sim.runtime.deterministic_math import compute_normal_cdf
from navalsim_core.sim.runtime.jit import entry_point, jit
from navalsim_core.sim.runtime.structs import Array
from navalsim_core.sim.state import Gun, Ship, World
from navalsim_core.sim.stats import GunStats

_INTERVAL_S = 3.0
_MAX_INTERVALS = 400  # reached only without a `melee_limit_s`
_TOLERANCE = 1e-3  # integration stops when the melee continues with less than this probability
_MIN_VARIANCE = 1e-9
_GUNFIRE_ERROR = 0.4  # relative standard deviation of a volley's casualties; a tuning guess


class CrewForecast(NamedTuple):
    """The predicted state of one ship's crew, at some time into a melee."""

    casualties: float  # the mean, counted from the present
    casualty_variance: float
    gun_casualties: float  # the part of `casualties` that is due to gunfire
    morale: float  # the mean, which is negative once the ship is expected to have struck


@entry_point
def compute_win_probability(
    worlds: Array[World],
    ships: Array[Ship],
    guns: Array[Gun],
    gun_stats: Array[GunStats],
    ship_index: int,
    enemy_index: int,
    repelling: bool,
) -> float:
    """Return the probability that `ship_index` beats `enemy_index` in a melee that is fought to its end.

    The ship only defends if `repelling`, and the enemy only defends unless it has ordered boarders. If they
    are not lashed to each other, the melee starts from a grapple at this step.
    """
    ship, enemy = ships[ship_index], ships[enemy_index]
    if not (is_active(ship) and is_active(enemy)):
        return 1.0 if is_active(ship) else 0.0
    gain, gain_variance, start_s = 0.0, _MIN_VARIANCE, 0.0
    if ship.boarding.lashed and ship.boarding.partner == enemy_index:
        gain, start_s = ship.boarding.gain, get_lashed_s(worlds[0], ship)
    lashed_s = max(start_s, ship.stats.call_boarders_s)
    own_crew = CrewForecast(0.0, _MIN_VARIANCE, 0.0, ship.morale)
    enemy_crew = CrewForecast(0.0, _MIN_VARIANCE, 0.0, enemy.morale)
    own_fire = forecast_gunfire(guns, gun_stats, ship, enemy)
    enemy_fire = forecast_gunfire(guns, gun_stats, enemy, ship)

    # The cumulative probability of each ending as if it were the only one, and of each result.
    deck_won = deck_lost = own_struck = enemy_struck = win = loss = 0.0
    for _ in range(_MAX_INTERVALS):
        own_strength = _predict_strength(ship, enemy, own_crew, repelling)
        enemy_strength = _predict_strength(enemy, ship, enemy_crew, not enemy.boarding.ordered)
        drift, variance = compute_gain_moments(ship, enemy, compute_advantage(own_strength, enemy_strength))
        escalation = compute_escalation(ship, enemy, lashed_s, _INTERVAL_S)
        gain = escalation * (gain + drift * _INTERVAL_S)
        gain_variance = escalation * escalation * (gain_variance + variance * _INTERVAL_S)
        lashed_s += _INTERVAL_S
        own_crew = _advance_crew(
            ship,
            own_crew,
            enemy.stats.melee_loss_per_s * enemy_strength,
            predict_gun_casualties(enemy_fire, lashed_s - start_s),
        )
        enemy_crew = _advance_crew(
            enemy,
            enemy_crew,
            ship.stats.melee_loss_per_s * own_strength,
            predict_gun_casualties(own_fire, lashed_s - start_s),
        )

        new_deck_won = max(deck_won, compute_normal_cdf((gain - 1.0) / math.sqrt(gain_variance)))
        new_deck_lost = max(deck_lost, compute_normal_cdf((-gain - 1.0) / math.sqrt(gain_variance)))
        new_own_struck = max(own_struck, _compute_strike_probability(ship, own_crew))
        new_enemy_struck = max(enemy_struck, _compute_strike_probability(enemy, enemy_crew))
        contested, own_stands, enemy_stands = 1.0 - deck_won - deck_lost, 1.0 - own_struck, 1.0 - enemy_struck
        win += own_stands * (
            enemy_stands * (new_deck_won - deck_won) + contested * (new_enemy_struck - enemy_struck)
        )
        loss += enemy_stands * (
            own_stands * (new_deck_lost - deck_lost) + contested * (new_own_struck - own_struck)
        )
        deck_won, deck_lost = new_deck_won, new_deck_lost
        own_struck, enemy_struck = new_own_struck, new_enemy_struck
        if (1.0 - deck_won - deck_lost) * (1.0 - own_struck) * (1.0 - enemy_struck) < _TOLERANCE:
            break
    return win / (win + loss)


@jit
def _predict_strength(ship: Ship, enemy: Ship, crew: CrewForecast, repelling: bool) -> float:
    boarder_count = ship.stats.boarders_share * max(count_fit_men(ship) - crew.casualties, 0.0)
    return compute_melee_strength(ship, enemy, boarder_count, max(crew.morale, 0.0), repelling)


@jit
def _advance_crew(
    ship: Ship, crew: CrewForecast, melee_casualties_per_s: float, gun_casualties: float
) -> CrewForecast:
    """Return `crew` after `_INTERVAL_S`, by when gunfire has cost it `gun_casualties` in all."""
    volley_casualties = gun_casualties - crew.gun_casualties
    casualties = melee_casualties_per_s * _INTERVAL_S + volley_casualties
    fraction = melee_casualties_per_s - math.floor(melee_casualties_per_s)  # each round rounds it randomly
    volley_error = _GUNFIRE_ERROR * volley_casualties
    despair_per_s = ship.stats.despair_per_s if is_crippled(ship) else 0.0
    return CrewForecast(
        crew.casualties + casualties,
        crew.casualty_variance + fraction * (1.0 - fraction) * _INTERVAL_S + volley_error * volley_error,
        gun_casualties,
        crew.morale - casualties * compute_morale_loss(ship, 1) - despair_per_s * _INTERVAL_S,
    )


@jit
def _compute_strike_probability(ship: Ship, crew: CrewForecast) -> float:
    """Return the probability that the casualties of `crew` have reduced the morale of `ship` to 0."""
    breaking_casualties = math.ceil(crew.casualties + crew.morale / compute_morale_loss(ship, 1))
    excess = crew.casualties - (breaking_casualties - 0.5)  # with a continuity correction
    return compute_normal_cdf(excess / math.sqrt(crew.casualty_variance))
