"""Sailing trials, each of which runs a `Battle` with player commands and logs the ship's state."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from attrs import frozen

from navalsim_core import AutoTrim, Battle, Brace, Command, Conditions, Helm, Rules, Setup, Ship, ShipSetup
from navalsim_core.units import POINT_DEG
from navalsim_tools.geometry import spawn_row

_SAMPLE_INTERVAL_S = 0.5
_TIMEOUT_S = 300
_UNDER_WAY_KN = 2
_HEADING_COUNT = 48


@frozen
class TriggeredCommand:
    """A `command` to issue when `trigger` first returns True for the ship."""

    label: str
    command: Command
    trigger: Callable[[Ship], bool] = lambda _: True


_RESUME_TRIM = TriggeredCommand(
    "Auto-trim", AutoTrim(True), lambda ship: ship.wind_angle_deg <= -4 * POINT_DEG
)


@frozen
class Trial:
    """The log of one manoeuvre, from the first command until the ship is under way on the port tack."""

    log: list[Ship]
    """The ship's state, sampled every `_SAMPLE_INTERVAL_S`."""
    issued: list[tuple[int, str]]
    """The `log` index and the label of each command issued."""
    completed: bool

    @property
    def duration_s(self) -> float:
        return self.get_time_s(len(self.log) - 1)

    def get_time_s(self, index: int) -> float:
        return index * _SAMPLE_INTERVAL_S


def sample_steady_states(rules: Rules, ship_class: str, sail: str) -> tuple[Ship, ...]:
    """Return ships at steady speed and leeway on the port tack, at headings from close-hauled to running."""
    angles = np.linspace(rules.classes[ship_class].no_go_deg + 1e-9, 180, _HEADING_COUNT)
    ships = spawn_row(ship_class, "crown", ((_get_wind_deg(rules) + angles) % 360).tolist(), sail)
    return _create_battle(rules, ships).snapshot().ships


def run_tack(rules: Rules, ship_class: str, sail: str = "full", *, helm_only: bool = False) -> Trial:
    """Simulate a tack. The yards are braced by hand unless `helm_only` is True or the rig is fore-and-aft."""
    commands = [TriggeredCommand("Helm hard over", Helm(1))]
    if not helm_only and "fore" not in rules.classes[ship_class].fore_and_aft_groups:
        commands += [
            TriggeredCommand(
                "Haul the main yards", Brace("main", -90), lambda ship: ship.wind_angle_deg <= 2 * POINT_DEG
            ),
            _RESUME_TRIM,
        ]
    commands.append(
        TriggeredCommand("Helm amidships", Helm(0), lambda ship: ship.wind_angle_deg <= -ship.no_go_deg)
    )
    return _run_trial(rules, _make_close_hauled(rules, ship_class, sail), commands)


def run_wear(rules: Rules, ship_class: str, sail: str = "full") -> Trial:
    """Simulate a wear. The helm is centred slightly early, so that the ship does not overshoot into irons."""
    commands = [
        TriggeredCommand("Helm hard over", Helm(-1)),
        TriggeredCommand("Keep it over", Helm(-1), lambda ship: ship.wind_angle_deg < 0),
        TriggeredCommand(
            "Helm amidships",
            Helm(0),
            lambda ship: 0 < -ship.wind_angle_deg <= ship.no_go_deg + 2 * abs(ship.turn_deg_s),
        ),
    ]
    return _run_trial(rules, _make_close_hauled(rules, ship_class, sail), commands)


def run_irons_recovery(
    rules: Rules, ship_class: str, sail: str = "full", *, back_yards: bool = False
) -> Trial:
    """Simulate getting under way from rest, head to wind. If `back_yards` is True, back the fore yards."""
    commands = []
    if back_yards:
        backed = Brace("fore", 35 if "fore" in rules.classes[ship_class].fore_and_aft_groups else 90)
        commands = [TriggeredCommand("Back the fore yards", backed), _RESUME_TRIM]
    return _run_trial(rules, _make_ship(rules, ship_class, -1e-9, sail=sail, speed_kn=0), commands)


def _get_wind_deg(rules: Rules) -> float:
    return _create_battle(rules, []).snapshot().wind.from_deg


def _make_ship(rules: Rules, ship_class: str, wind_angle_deg: float, **fields: Any) -> ShipSetup:
    heading_deg = (_get_wind_deg(rules) - wind_angle_deg) % 360
    return ShipSetup(ship_class, "crown", commander="player", x_m=0, y_m=0, heading_deg=heading_deg, **fields)


def _make_close_hauled(rules: Rules, ship_class: str, sail: str) -> ShipSetup:
    return _make_ship(rules, ship_class, rules.classes[ship_class].no_go_deg + 1e-9, sail=sail)


def _run_trial(rules: Rules, setup: ShipSetup, commands: Iterable[TriggeredCommand]) -> Trial:
    battle, pending = _create_battle(rules, [setup]), list(commands)
    log: list[Ship] = []
    issued: list[tuple[int, str]] = []
    while True:
        log.append(ship := battle.snapshot().ships[0])
        while pending and pending[0].trigger(ship):
            triggered = pending.pop(0)
            battle.command(0, triggered.command)
            issued.append((len(log) - 1, triggered.label))
        completed = not pending and ship.wind_angle_deg <= -ship.no_go_deg and ship.speed_kn >= _UNDER_WAY_KN
        if completed or battle.time_s >= _TIMEOUT_S:
            return Trial(log, issued, completed)
        battle.run(seconds=_SAMPLE_INTERVAL_S)


def _create_battle(rules: Rules, ships: list[ShipSetup]) -> Battle:
    return Battle(Setup(ships, ruleset=rules.ruleset, conditions=Conditions(weather="steady")), rules)
