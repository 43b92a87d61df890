"""HUD state that persists between frames, for smoothing and hysteresis."""

import math

from navalsim_core import GrappleCandidate, Ship, Snapshot
from navalsim_view.camera.frame_input import FrameInput
from navalsim_view.ui.hud.auto_hide import AutoHide
from navalsim_view.ui.hud.labels.labels import ShipLabels
from navalsim_view.ui.hud.labels.popups import PopupLayout
from navalsim_view.ui.hud.notifications import boarding, collision, combat_log
from navalsim_view.ui.hud.overview import minimap
from navalsim_view.ui.hud.view_model import HudViewModel

_REFRESH_STEPS = 4
_MIN_WARNING_S = 1.5
"""The minimum duration of a collision warning, unless the ships make contact."""
_ZOOM_SMOOTHING_S, _WIND_SMOOTHING_S = 1.0, 0.6


class HudState:
    """Smoothed values and cached queries. A new instance draws the HUD in its steady state."""

    def __init__(self) -> None:
        self.labels = ShipLabels()
        self.popups = PopupLayout()
        self.auto_hide = AutoHide()
        self.log_entries: list[combat_log.CombatLogEntry] = []
        self.collision_index: int | None = None
        """The index of the ship that a collision is predicted with, or None."""
        self.grapple_candidate: GrappleCandidate | None = None
        self.minimap_range_m = 0.0
        """The distance that the minimap's radius represents."""
        self.local_wind_kn = 0.0
        """The wind speed at the followed ship, smoothed because the simulation changes it in steps."""
        self._target_range_m = self._clock_s = self._warned_at_s = 0.0
        self._cache_key: tuple[int, int] | None = None

    def update(self, frame: FrameInput, model: HudViewModel) -> None:
        snapshot, ship_index = frame.state.snapshot, model.followed
        if self._cache_key != (cache_key := (ship_index, snapshot.step // _REFRESH_STEPS)):
            self._cache_key = cache_key
            self.log_entries = combat_log.collect_entries(snapshot, ship_index, model.time_scale)
            self._target_range_m = minimap.compute_range_m(frame, ship_index)
            ship = snapshot.ships[ship_index]
            self.grapple_candidate = boarding.find_candidate(snapshot, ship)
            self._update_collision_warning(snapshot, ship, model.clock_s)
        elapsed_s = model.clock_s - self._clock_s if self.minimap_range_m else math.inf
        range_error_m = self._target_range_m - self.minimap_range_m
        wind_error_kn = snapshot.ships[ship_index].wind_kn - self.local_wind_kn
        self.minimap_range_m -= math.expm1(-elapsed_s / _ZOOM_SMOOTHING_S) * range_error_m
        self.local_wind_kn -= math.expm1(-elapsed_s / _WIND_SMOOTHING_S) * wind_error_kn
        self._clock_s = model.clock_s

    def _update_collision_warning(self, snapshot: Snapshot, ship: Ship, clock_s: float) -> None:
        exempt_indices = collision.find_exempt_ships(snapshot, ship, self.grapple_candidate)
        other_index = collision.predict_collision(snapshot, ship.index, exempt_indices)
        if other_index is not None:
            self.collision_index, self._warned_at_s = other_index, clock_s
        elif clock_s > self._warned_at_s + _MIN_WARNING_S or self.collision_index in exempt_indices:
            self.collision_index = None
