"""The players' words for the stats that officers modify. `Stat.meaning` is written for authors of data."""

import re
from typing import NamedTuple

from navalsim_core import Modifier, Rules

_UNIT_PATTERN = re.compile(r"_(deg_s|ft_s|per_s|sq_yd|s|ft|in|yd|kn|deg|lb|tons)$")
_UNIT_NOUNS = {"s": " time", "deg_s": " rate", "ft_s": " rate", "per_s": " rate"}


class StatLabel(NamedTuple):
    name: str
    description: str


STAT_LABELS = {
    "arc_deg": StatLabel("Arc of fire", "How far the guns can be aimed ahead and astern."),
    "brace_deg_s": StatLabel("Trimming speed", "How fast the yards swing round."),
    "breaking_loss": StatLabel("Losses endured", "How many men the crew can lose before it strikes."),
    "clear_wreck_s": StatLabel("Time to clear wreck", "How long it takes to cut away a fallen mast."),
    "dispersion_deg": StatLabel("Scatter of shot", "How far shot strays from where it is aimed."),
    "full_sail_hands": StatLabel("Men for full sail", "The men that full sail keeps from the guns."),
    "holed_area_sq_yd": StatLabel("Damage to sails", "How much canvas each hit aloft tears."),
    "make_sail_s": StatLabel("Time to make sail", "How long it takes to set more sail."),
    "mast_frailty": StatLabel("Damage to masts", "How much each hit weakens a mast."),
    "mast_shock": StatLabel("Dismay at lost masts", "The morale that is lost when a mast falls."),
    "mast_strain": StatLabel("Strain on masts", "How readily a wounded mast falls under full sail."),
    "melee_loss_per_s": StatLabel("Enemies cut down", "How fast the enemy loses men hand to hand."),
    "prowess": StatLabel("Boarders’ strength", "What each man is worth in a fight for the deck."),
    "rake_shock": StatLabel("Dismay when raked", "The extra morale that is lost to raking fire."),
    "range_error": StatLabel("Error in range", "How far shot falls short or flies over."),
    "reload_s": StatLabel("Reload time", "How long a full gun crew takes to reload."),
    "rigging_frailty": StatLabel("Damage to rigging", "How much each hit weakens the stays of a mast."),
    "rudder_deg_s": StatLabel("Helm speed", "How fast the rudder goes over."),
    "side_thickness_in": StatLabel("Strength of the side", "The oak that a ball must pierce."),
    "swath_ft": StatLabel("Men lost to a hit", "The casualties from each ball that comes aboard."),
    "take_in_sail_s": StatLabel("Time to shorten sail", "How long it takes to take in sail."),
    "topsails_hands": StatLabel("Men for topsails", "The men that the topsails keep from the guns."),
    "turn_radius": StatLabel("Turning circle", "How much room the ship needs to turn."),
    "unanswered_shock": StatLabel("Dismay if helpless", "The extra morale lost when no gun can reply."),
    "yaw_spin_damping": StatLabel("Drag in a turn", "How much the hull resists a sharp turn."),
}


def get_stat_label(stat: str, rules: Rules) -> StatLabel:
    """Return the label of `stat`. One that only a user's officer modifies is derived from its declaration."""
    stem, unit = _split_unit(stat)
    name = stem.replace("_", " ").capitalize() + _UNIT_NOUNS.get(unit, "")
    return STAT_LABELS.get(stat) or StatLabel(name, rules.stats[stat].meaning)


def format_change(modifier: Modifier) -> str:
    """Return the effect of `modifier`, such as "+5 s" or "+30%"."""
    unit = _split_unit(modifier.stat)[1].replace("_", " ")
    changes = [f"{modifier.add:+g} {unit}".strip()] * (modifier.add != 0)
    changes += [f"{modifier.multiply - 1:+.0%}"] * (modifier.multiply != 1)
    return ", ".join(changes).replace("-", "\N{MINUS SIGN}")


def _split_unit(stat: str) -> tuple[str, str]:
    stem, unit, *_ = *_UNIT_PATTERN.split(stat), ""
    return stem, unit
