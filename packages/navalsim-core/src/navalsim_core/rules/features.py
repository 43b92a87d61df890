"""Feature flags derived from effective stats, so that no caller tests the rule set's name."""

from attrs import frozen

from navalsim_core.sim.runtime.structs import StructArray

_MAST_STATS = ("mast_frailty", "rigging_frailty", "carry_ms")


@frozen(kw_only=True)
class Features:
    """The optional features that are enabled for at least one ship. The launch rules enable none.

    `Rules.features` covers every class. `Snapshot.features` covers a battle's ships, with their modifiers.
    """

    special_shot: bool = False
    """True if a ship carries chain and double shot."""
    boarding: bool = False
    staysails: bool = False
    falling_masts: bool = False
    heel: bool = False
    """True if heel is simulated. Otherwise it is only a visual effect."""
    weather: bool = False
    """True if the default weather is not steady. A set-up's conditions do not affect this flag."""
    officers: bool = False
    target_signal: bool = False
    """True if a flagship can signal `engage-target`."""
    chase_guns: bool = False
    held_fire: bool = False
    """True if guns hold a poor shot, which `FireNow` overrules."""


def derive_features(ship_stats: StructArray, world_stats: StructArray, has_officers: bool) -> Features:
    """Return the features for which a row of `ship_stats` or `world_stats` has a non-neutral stat."""
    return Features(
        special_shot=_any_nonzero(ship_stats, "special_shot"),
        boarding=_any_nonzero(ship_stats, "grapple_m"),
        staysails=_any_nonzero(ship_stats, "staysails_share"),
        falling_masts=_any_nonzero(ship_stats, *_MAST_STATS),
        heel=_any_nonzero(ship_stats, "heel_deg"),
        weather=_any_nonzero(world_stats, "weather"),
        officers=has_officers,
        target_signal=_any_nonzero(ship_stats, "target_signal"),
        chase_guns=bool(ship_stats["chase_ports"]["gun_count"].any()),
        held_fire=_any_nonzero(ship_stats, "least_chance"),
    )


def _any_nonzero(stats: StructArray, *names: str) -> bool:
    return any(any(stats[name].tolist()) for name in names)
