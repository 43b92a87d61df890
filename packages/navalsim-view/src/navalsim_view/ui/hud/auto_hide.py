"""Decides when each optional panel is shown, and fades it out afterwards."""

import math
from collections.abc import Hashable
from typing import NamedTuple

from navalsim_core import SHOTS, Ship, Snapshot
from navalsim_view.input.bindings import Action
from navalsim_view.ui.hud.instruments import masts, weather
from navalsim_view.ui.hud.view_model import HudViewModel
from navalsim_view.ui.widgets import strings

# All are tuning guesses.
_HOLD_S, _FADE_S = 6.0, 1.0
"""In real time: how long a panel stays after it was last needed, and then how long it fades."""
_OPENING_S = 15.0
"""Until this battle time, every panel with a key or a starting value is shown."""
_WIND_STEP_KN = 3


class PanelDemand(NamedTuple):
    needed: bool
    """True while the panel must be shown."""
    value: Hashable = None
    """A coarse summary of its content. A change shows the panel for `_HOLD_S`."""


def compute_demands(snapshot: Snapshot, ship: Ship, model: HudViewModel) -> dict[str, PanelDemand]:
    """Return the demand for each optional panel of `ship`, by the panel's name."""
    wind, boarding, highlight = snapshot.wind, ship.boarding, model.highlight
    is_opening = snapshot.time_s < _OPENING_S
    has_orders = boarding.ordered or ship.grappled_to is not None
    has_orders |= any(battery.shot != SHOTS[0] for battery in ship.batteries)
    has_chasers_out = ship.bow_chasers.shift > 0 or ship.stern_chasers.shift > 0
    has_orders |= has_chasers_out  # the chasers' row lies below this one, and must not float alone
    return {
        "masts": PanelDemand(highlight == "masts" or masts.is_damaged(ship)),
        "weather": PanelDemand(
            is_opening or highlight in ("weather", "staysails") or weather.needs_attention(wind, ship),
            (wind.speed_kn // _WIND_STEP_KN, strings.format_bearing(wind.from_deg)),
        ),
        "orders": PanelDemand(
            is_opening or highlight in ("port-shot", "starboard-shot", "boarders") or has_orders,
            (ship.chase_order, *(battery.order == "stand-down" for battery in ship.batteries)),
        ),
        "chasers": PanelDemand(is_opening or has_chasers_out, ship.chase_order),
        "toggles": PanelDemand(
            is_opening or not model.used_actions >= {Action.BROADSIDE_VIEW, Action.TELESCOPE},
            (model.rings, model.minimap, model.sound),
        ),
    }


class AutoHide:
    """Remembers when each panel was last needed."""

    def __init__(self) -> None:
        self._needed_at_s: dict[Hashable, float] = {}
        self._values: dict[Hashable, Hashable] = {}

    def update_opacity(self, key: Hashable, demand: PanelDemand, now_s: float) -> float:
        """Record `demand` for the panel `key` at `now_s`, and return the panel's opacity from 0 to 1."""
        if self._values.setdefault(key, demand.value) != demand.value or demand.needed:
            self._needed_at_s[key], self._values[key] = now_s, demand.value
        idle_s = now_s - self._needed_at_s.get(key, -math.inf)
        return min(max((_HOLD_S + _FADE_S - idle_s) / _FADE_S, 0), 1)
