"""Collects the stats and performance curves that the shipyard shows for one ship class."""

from typing import Self

import numpy as np
from attrs import evolve, frozen

from navalsim_core import Explanation, Rules, ShipClass, Snapshot, polar_speed_kn, units
from navalsim_view.ui.shipyard import stat_values
from navalsim_view.ui.shipyard.stat_values import Armament, Provenance, StatValue, mark_as_derived
from navalsim_view.ui.widgets import strings

Curve = tuple[tuple[float, float], ...]

_POLAR_POINTS = 41
_LIGHT_WINDS_KN = (5, 10)
_HIT_MODEL = "the guns' scatter and error in range, against a hull of this class lying beam on"


@frozen(eq=False)
class Performance:
    """The values of a class that need the compiled simulation."""

    stats: dict[str, StatValue]
    polar: Curve
    """(degrees off the wind, knots) pairs, from close-hauled to running."""
    in_range_curve: Curve
    """(yards, pounds) pairs: the weight of one broadside that carries each range."""
    hit_curve: Curve
    """(yards, pounds) pairs: the weight of one broadside that is expected to hit a hull at each range."""
    polar_provenance: Provenance
    fire_provenance: Provenance
    light_polars: dict[int, Curve]
    """The polar in each light wind, by wind speed in knots. Empty except under the Extended rules."""


@frozen(eq=False)
class ClassSummary:
    ship: ShipClass
    note: str
    particulars: dict[str, StatValue]
    guns: dict[Armament, StatValue]
    totals: dict[str, StatValue]
    performance: Performance | None = None

    @classmethod
    def from_rules(cls, rules: Rules, key: str) -> Self:
        ship, note = rules.classes[key], rules.data()["ships"][key].get("note") or ""
        return cls(
            ship,
            stat_values.expand_source_keys(note, rules),
            stat_values.get_particulars(rules, ship),
            stat_values.count_guns(rules, ship),
            stat_values.get_totals(ship) | stat_values.get_chasers(rules, ship),
        )

    def add_performance(
        self, rules: Rules, snapshot: Snapshot, ship_index: int, reload: Explanation | None
    ) -> Self:
        """Return a copy with the `performance` of ship `ship_index`. `reload` is its slowest gun's."""
        ship, gun_range = self.ship, snapshot.reach(ship_index)
        angles_deg = np.linspace(ship.no_go_deg, 180, _POLAR_POINTS)

        def compute_polar(wind_kn: float | None = None) -> Curve:
            speeds_kn = polar_speed_kn(ship.key, angles_deg, rules, wind_kn=wind_kn)
            return tuple(zip(angles_deg.tolist(), speeds_kn.tolist(), strict=True))

        ranges = {
            "Half the shot hits at": (gun_range.close_m, f"from {_HIT_MODEL}."),
            "A fifth hits at": (gun_range.worthwhile_m, f"from {_HIT_MODEL}."),
            "Greatest range": (
                gun_range.greatest_m,
                "the farthest ball, by muzzle speed, drag and elevation.",
            ),
        }
        performance = Performance(
            ({"Reload, slowest gun": _format_reload(reload, rules)} if reload else {})
            | {
                label: StatValue(strings.format_yards(range_m, coarse=True), mark_as_derived(derivation))
                for label, (range_m, derivation) in ranges.items()
            },
            compute_polar(),
            _compute_in_range_curve(snapshot, ship_index),
            tuple(
                (range_m / units.YARD_M, fraction * ship.broadside_lb)
                for range_m, fraction in gun_range.hit_shares
            ),
            mark_as_derived(
                f"the {ship.rig} rig's curve, from a model of the forces on its sails, scaled to this "
                "class's best speed and closest point. Steady speed under full sail, by the true wind."
            ),
            mark_as_derived(
                "what reaches, from each gun's weight of shot and greatest range; "
                f"what hits, from {_HIT_MODEL}."
            ),
            {wind_kn: compute_polar(wind_kn) for wind_kn in _LIGHT_WINDS_KN if rules.features.weather},
        )
        return evolve(self, performance=performance)


def _format_reload(reload: Explanation, rules: Rules) -> StatValue:
    changes = "".join(
        f" {modifier.add:+g} s" if modifier.add else f" × {modifier.multiply:g}"
        for modifier in reload.modifiers
    )
    citation = stat_values.expand_source_keys(reload.citation.replace("tuning guess", "a guess"), rules)
    derivation = f"{reload.base:g} s{changes} for the pace of the game. The {reload.base:g} s: {citation}"
    return StatValue(stat_values.format_quantity(reload.effective, " s"), mark_as_derived(derivation))


def _compute_in_range_curve(snapshot: Snapshot, ship_index: int) -> Curve:
    """Return a step curve of broadside weight by range, which drops at each calibre's maximum range."""
    guns = snapshot.guns
    mask = (guns.ship == ship_index) & (guns.battery == 0)
    pounds, ranges_yd = guns.pounds[mask], guns.max_range_m[mask] / units.YARD_M
    points = [(0.0, float(pounds.sum()))]
    for range_yd in np.unique(ranges_yd).tolist():
        points += [(range_yd, points[-1][1]), (range_yd, float(pounds[ranges_yd > range_yd].sum()))]
    return tuple(points)
