"""The table of all metrics over match results. The thresholds in their definitions are tuning guesses."""

from attrs import evolve

from navalsim_core import SIDES
from navalsim_tools.pace.execution.match_result import MatchResult
from navalsim_tools.pace.matches.scenarios import SCENARIOS
from navalsim_tools.pace.results.estimates import Sample, define_fraction, define_median, define_rate
from navalsim_tools.pace.results.extended_metrics import EXTENDED_METRICS
from navalsim_tools.pace.results.squadron_metrics import DRILL_METRICS


def _make_ratio(numerator: float | None, denominator: float | None) -> Sample:
    return None if numerator is None or denominator is None else (numerator, denominator)


def _get_winner_loss(result: MatchResult) -> Sample:
    return result.losses.get(result.winner or "")


def _is_low_loss_win(result: MatchResult) -> Sample:
    return result.winner is not None and 2 * result.losses[result.winner] < result.losses[str(result.struck)]


def _count_hits(result: MatchResult) -> int:
    return sum(result.hull_hits_by_range) + sum(result.rig_hits_by_range)


def _get_first_hit_s(result: MatchResult) -> Sample:
    timed_out = result.first_hit_s is None and SCENARIOS[result.scenario].until_hit
    return result.duration_s if timed_out else result.first_hit_s


def _get_action_s(result: MatchResult) -> Sample:
    return result.duration_s - result.first_shot_s if result.struck and result.first_shot_s else None


def _is_challenger_defeated(result: MatchResult) -> Sample:
    return result.struck == result.challenger if result.challenger else None


def _is_engaged(result: MatchResult) -> Sample:
    return all(result.broadsides[side] for side in SIDES if side != result.challenger)


METRICS = {
    "decided": define_fraction(
        "Decided",
        "Fights in which a side had all struck by the time limit",
        lambda result: result.struck is not None,
    ),
    "first_shot_s": define_median(
        "First shot", "From the start to the first shot", lambda result: result.first_shot_s
    ),
    "first_hit_s": define_median(
        "First hull hit",
        "From the start to the first hit on an enemy's hull, or to the time limit of a `contact` drill",
        _get_first_hit_s,
        in_drills=True,
    ),
    "duration_s": define_median(
        "Duration",
        "From the start to the last strike, or to the time limit",
        lambda result: result.duration_s,
    ),
    "action_s": define_median(
        "First shot to strike", "From the first shot to the last strike, in decided fights", _get_action_s
    ),
    "broadsides": define_median(
        "Broadsides a ship",
        "Shots fired over the guns of one battery, as the mean of the two sides",
        lambda result: sum(result.broadsides.values()) / 2,
        unit="",
    ),
    "longest_lull_s": define_median(
        "Longest lull",
        "The longest time with no shot, from the first shot to the end",
        lambda result: result.longest_lull_s,
    ),
    "long_lulls": define_fraction(
        "Lull over 2 minutes",
        "Fights with a lull of over 120 s, or that lasted so long with no shot at all",
        lambda result: result.max_lull_s > 120,
    ),
    "crown_wins": define_fraction(
        "Crown wins",
        "Fights that the Crown won, of those that one side won",
        lambda result: result.winner == "crown" if result.winner else None,
    ),
    "draws": define_fraction(
        "Both strike", "Fights in which both sides struck together", lambda result: result.struck == "both"
    ),
    "heavier_wins": define_fraction(
        "Heavier wins",
        "Fights between unlike classes that the one of greater burthen won",
        lambda result: result.winner == result.heavier if result.heavier else None,
    ),
    "windward_wins": define_fraction(
        "Windward wins",
        "Fights of `weather-gage` won by the ship that started to windward",
        lambda result: result.winner == "crown" if result.scenario == "weather-gage" else None,
    ),
    "winner_loss": define_median(
        "Winner's loss", "The fraction of its men that the winning side lost", _get_winner_loss, unit="%"
    ),
    "winner_mean_loss": define_rate(
        "Winner's mean loss",
        "The fraction of its men that the winning side lost, as a mean over fights",
        _get_winner_loss,
    ),
    "loser_loss": define_median(
        "Loser's loss",
        "The fraction of its men that the beaten side lost",
        lambda result: result.losses.get(result.struck or ""),
        unit="%",
    ),
    "won_cheaply": define_fraction(
        "Won with under half the loss",
        "Fights won for under half the loser's loss, each as a fraction of its own men",
        _is_low_loss_win,
    ),
    "beaten_drive": define_median(
        "Beaten ship's drive",
        "The fraction of its drive that rig hits had left the beaten side",
        lambda result: (result.drives or {}).get(result.struck or ""),
        unit="%",
    ),
    "hits": define_rate(
        "Shots that hit",
        "Balls that hit a hull or a rig, of those that landed",
        lambda result: (_count_hits(result), sum(result.shots_by_range)),
    ),
    "opening_hits": define_rate(
        "First broadside's hits",
        "The same for each ship's first broadside, or only the player's where there is one",
        lambda result: _make_ratio(result.opening_hits, result.opening_shots),
    ),
    "raked": define_rate(
        "Casualties from rakes",
        "Casualties from balls that flew within 30° of the victim's keel, of all casualties",
        lambda result: _make_ratio(result.raked_casualties, result.casualties),
    ),
    "parallel": define_rate(
        "Sailing parallel",
        "Time with the two headings within 30°, of a duel's time from its first shot to its end",
        lambda result: _make_ratio(result.parallel_s, result.duration_s - (result.first_shot_s or 0)),
    ),
    "engaged": define_fraction(
        "Captains open fire", "Fights in which every side but a challenger's fired", _is_engaged
    ),
    "tacks": define_rate(
        "Bows through the wind a fight",
        "Times that a captain's bow crossed the wind with headway",
        lambda result: result.tacks,
        unit="",
        in_drills=True,
    ),
    "wears": define_rate(
        "Sterns through the wind a fight",
        "Times that a captain's stern crossed the wind with headway",
        lambda result: result.wears,
        unit="",
    ),
    "tacks_begun": define_rate(
        "Tacks begun a fight",
        "Times that a captain with a knot or more of way turned 20° into the no-go zone",
        lambda result: result.tacks_begun,
        unit="",
    ),
    "tacks_made": define_rate(
        "Tacks that succeed",
        "Tacks that passed the wind and filled on the other side, of those begun",
        lambda result: _make_ratio(result.tacks_made, result.tacks_begun),
    ),
    "in_irons": define_rate(
        "Time in irons",
        "Captains' time inside the no-go zone with sail set and next to no headway",
        lambda result: (result.in_irons_s, result.captained_s),
        in_drills=True,
    ),
    "bare_poles": define_rate(
        "Under bare poles",
        "Captains' time with under half their topsails set, from the first shot on",
        lambda result: _make_ratio(result.bare_poles_s, result.captained_action_s),
    ),
    "target_changes": define_rate(
        "New targets a minute",
        "Changes of target in a minute of one captain's time",
        lambda result: (result.target_changes, result.captained_s / 60),
        unit="",
    ),
    "friendly_hits": define_rate(
        "Hits on friends",
        "Hits on a ship of the firer's own side, of all hits",
        lambda result: (result.friendly_hits, _count_hits(result)),
    ),
    "ally_touches": define_rate(
        "Ally touches a fight",
        "Contacts between hulls of one side, unless both had struck",
        lambda result: result.ally_touches,
        unit="",
        in_drills=True,
    ),
    "enemy_touches": define_rate(
        "Enemy touches a fight",
        "Contacts between enemy hulls, neither of which had struck",
        lambda result: result.enemy_touches,
        unit="",
    ),
    "hulls_touch": define_fraction(
        "Enemy hulls touch",
        "Fights with any contact between enemy hulls, neither of which had struck",
        lambda result: result.enemy_touches > 0,
    ),
    "wreck_touches": define_rate(
        "Wreck touches a fight",
        "Contacts between a fighting ship and one that had struck",
        lambda result: result.wreck_touches,
        unit="",
    ),
    "captain_wins": define_fraction(
        "Captain wins",
        "Fights in which the challenger struck and the other side did not",
        _is_challenger_defeated,
    ),
    "captain_wins_decided": define_fraction(
        "Captain wins, of decided",
        "Fights in which only the challenger struck, of those decided",
        lambda result: _is_challenger_defeated(result) if result.struck else None,
    ),
    "challenger_wins": define_fraction(
        "Challenger wins",
        "Fights that the challenger won; a draw or an undecided fight counts against it",
        lambda result: result.winner == result.challenger if result.challenger else None,
    ),
    "player_touched": define_fraction(
        "Player's ship touched",
        "Fights in which any hull touched the player's",
        lambda result: (
            result.player_touches > 0 if result.challenger and SCENARIOS[result.scenario].bot else None
        ),
    ),
    "opened_in_line": define_rate(
        "First broadside from the line",
        "Ships that first fired while leading a line, or within a length of their place in one",
        lambda result: result.opened_in_line,
    ),
    "out_of_action_s": define_median(
        "Longest out of action",
        "A fight's longest spell of a captain with no fighting enemy within 600 m, while a friend had one",
        lambda result: result.out_of_action_s,
    ),
    "kept_in_action": define_fraction(
        "None 3 minutes out of action",
        "Fights in which no captain was out of action for over 180 s on end",
        lambda result: None if result.out_of_action_s is None else result.out_of_action_s <= 180,
    ),
    **{name: evolve(metric, in_drills=True) for name, metric in DRILL_METRICS.items()},
    **EXTENDED_METRICS,
}
