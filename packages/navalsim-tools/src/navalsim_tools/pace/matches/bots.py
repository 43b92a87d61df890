"""Bots that script a player's ship: simple ones that a captain must beat, and skilled ones it need not."""

import math
from functools import partial

from navalsim_core import (
    SIDES,
    Battle,
    Command,
    FireNow,
    GunOrder,
    Helm,
    SetSail,
    SetShot,
    Ship,
    Snapshot,
    units,
)
from navalsim_tools.geometry import wrap_180
from navalsim_tools.pace.matches.match_spec import get_turn_direction

BATTERIES = ("port", "starboard")

# All are tuning guesses.
_FULL_HELM_DEG = 12
_LOOKAHEAD_S = 2  # damps steering by the current turn rate
_NO_GO_MARGIN_DEG = 3
_FIRE_RANGE_M = 200
_STANDOFF_M = 80
_SHORTEN_SAIL_M = 300
_AHEAD_DEG = 70
_LOAD_DELAY_S = 20
_STOPPED_FRACTION = 0.5
_ARRIVAL_RANGE_M = 600
_SALVO_COUNT = 3
_YAW_RANGE_M, _CHASE_RANGE_M = 130, 260
_READY_FRACTION, _EMPTY_FRACTION = 0.6, 0.2


class Bot:
    """Base class of the bots, which itself issues no commands. Use a new instance for each match."""

    def __init__(self, battle: Battle, index: int) -> None:
        self.index = index
        self.finished = False
        """Set to True by the bot to end the match early."""
        self.findings: dict[str, float] = {}
        self._battle = battle
        self._last_commands: dict[object, Command] = {}

    def update(self, snapshot: Snapshot) -> None:
        """Issue any commands for the current `snapshot`."""

    def send_command(self, command: Command) -> None:
        """Send `command` unless it repeats the last one for that control, to keep the match record short."""
        key = (type(command), getattr(command, "battery", None))
        if self._last_commands.get(key) != command:
            self._last_commands[key] = command
            self._battle.command(self.index, command)

    def order_both_batteries(self, order: str) -> None:
        for battery in BATTERIES:
            self.send_command(GunOrder(battery, order))

    def steer(self, snapshot: Snapshot, heading_deg: float) -> None:
        ship = snapshot.ships[self.index]
        turn_deg = _compute_turn_deg(snapshot, ship, heading_deg) - _LOOKAHEAD_S * ship.turn_deg_s
        # Rounding stops platform differences in `atan2` from changing the match.
        self.send_command(Helm(round(max(-1, min(1, turn_deg / _FULL_HELM_DEG)), 1)))

    def find_nearest_enemy(self, snapshot: Snapshot) -> tuple[float, float]:
        """Return the range in metres and the compass bearing in degrees of the nearest enemy."""
        ship = snapshot.ships[self.index]
        enemies = filter(ship.is_enemy_of, snapshot.ships)
        offsets = [(enemy.x_m - ship.x_m, enemy.y_m - ship.y_m) for enemy in enemies]
        return min((math.hypot(*offset), math.degrees(math.atan2(*offset))) for offset in offsets)


def _compute_turn_deg(snapshot: Snapshot, ship: Ship, heading_deg: float) -> float:
    """Return the signed turn to the sailable heading nearest `heading_deg`, by wearing and never tacking."""
    closest_deg = ship.no_go_deg + _NO_GO_MARGIN_DEG
    target_deg = (heading_deg - snapshot.wind.from_deg) % 360
    current_deg = (ship.heading_deg - snapshot.wind.from_deg) % 360
    return max(closest_deg, min(360 - closest_deg, target_deg)) - current_deg


def _compute_turn_cost(snapshot: Snapshot, ship: Ship, heading_deg: float) -> float:
    """Return the size of the turn toward `heading_deg`, plus twice the error that the no-go zone forces."""
    turn_deg = _compute_turn_deg(snapshot, ship, heading_deg)
    return abs(turn_deg) + 2 * abs(wrap_180(ship.heading_deg + turn_deg - heading_deg))


class StationaryBot(Bot):
    def update(self, snapshot: Snapshot) -> None:
        self.order_both_batteries("fire-at-will")


class SingleBatteryBot(Bot):
    def update(self, snapshot: Snapshot) -> None:
        off_bow_deg = wrap_180(self.find_nearest_enemy(snapshot)[1] - snapshot.ships[self.index].heading_deg)
        self.send_command(GunOrder(BATTERIES[off_bow_deg > 0], "fire-at-will"))


class DoubleShotBot(SingleBatteryBot):
    """Loads double shot on the challenger's side, and round shot on the other."""

    def update(self, snapshot: Snapshot) -> None:
        if snapshot.ships[self.index].side == SIDES[self._battle.setup.seed % 2]:
            for battery in BATTERIES:
                self.send_command(SetShot(battery, "double"))
        super().update(snapshot)


class SalvoBot(Bot):
    """Fires three port broadsides of `shot` at any range, and records the enemy's fallen spars and losses."""

    def __init__(self, battle: Battle, index: int, shot: str) -> None:
        super().__init__(battle, index)
        self._fired_count = 0
        self.send_command(SetShot("port", shot))
        self.send_command(GunOrder("port", "load"))

    def update(self, snapshot: Snapshot) -> None:
        ship, enemy = snapshot.ships[self.index], snapshot.ships[1 - self.index]
        self.findings["spars_felled"] = sum(event.kind == "mast-down" for event in snapshot.events)
        self.findings["men_hit"] = enemy.casualties
        self.finished = self._fired_count == _SALVO_COUNT
        if ship.port.loaded == ship.port.guns:
            self._battle.command(self.index, FireNow("port"))
            self._fired_count += 1


class FleeBot(Bot):
    """Holds course without firing, and records `fled_s`: when it strikes or loses half its speed."""

    def __init__(self, battle: Battle, index: int) -> None:
        super().__init__(battle, index)
        self._start = battle.snapshot().ships[index]

    def update(self, snapshot: Snapshot) -> None:
        self.steer(snapshot, self._start.heading_deg)
        self.findings["fled_s"] = snapshot.time_s
        self.finished = snapshot.ships[self.index].speed_kn < _STOPPED_FRACTION * self._start.speed_kn


class WindwardMarkBot(Bot):
    """Records `windward_kn`: the mean speed at which the enemy closes, until within `_ARRIVAL_RANGE_M`."""

    def __init__(self, battle: Battle, index: int) -> None:
        super().__init__(battle, index)
        self._start_range_m = self.find_nearest_enemy(battle.snapshot())[0]

    def update(self, snapshot: Snapshot) -> None:
        range_m = self.find_nearest_enemy(snapshot)[0]
        if snapshot.time_s > 0:
            closing_ms = (self._start_range_m - range_m) / snapshot.time_s
            self.findings["windward_kn"] = round(closing_ms / units.KNOT_MS, 3)
        self.finished = range_m < _ARRIVAL_RANGE_M


class HoldCourseBot(Bot):
    def __init__(self, battle: Battle, index: int) -> None:
        super().__init__(battle, index)
        self._course_deg = battle.snapshot().ships[index].heading_deg

    def update(self, snapshot: Snapshot) -> None:
        self.order_both_batteries("fire-at-will")
        self.steer(snapshot, self._course_deg)


class CircleBot(Bot):
    def update(self, snapshot: Snapshot) -> None:
        self.order_both_batteries("fire-at-will")
        self.send_command(Helm(get_turn_direction(self._battle.setup.seed)))


class ChaseBot(Bot):
    def update(self, snapshot: Snapshot) -> None:
        self.order_both_batteries("fire-at-will")
        self.send_command(SetSail("full"))
        self.steer(snapshot, self.find_nearest_enemy(snapshot)[1])


class WeaveBot(Bot):
    """Chases the enemy's stern and, within `_YAW_RANGE_M`, yaws to fire each loaded battery."""

    def __init__(self, battle: Battle, index: int) -> None:
        super().__init__(battle, index)
        self._firing: str | None = None

    def update(self, snapshot: Snapshot) -> None:
        ship = snapshot.ships[self.index]
        range_m, enemy_deg = self.find_nearest_enemy(snapshot)
        loaded = {name: getattr(ship, name).loaded / max(getattr(ship, name).guns, 1) for name in BATTERIES}
        headings_deg = {"port": enemy_deg + 90, "starboard": enemy_deg - 90}
        if self._firing and (loaded[self._firing] <= _EMPTY_FRACTION or range_m > _CHASE_RANGE_M):
            self._firing = None
        if not self._firing and range_m < _YAW_RANGE_M:
            ready = [name for name in BATTERIES if loaded[name] >= _READY_FRACTION]
            self._firing = min(
                ready, key=lambda name: _compute_turn_cost(snapshot, ship, headings_deg[name]), default=None
            )
        self.steer(snapshot, headings_deg[self._firing] if self._firing else enemy_deg)
        self.send_command(SetSail("full"))
        self.order_both_batteries("fire-at-will")


class SkilledBot(Bot):
    """Loads immediately, closes to lie alongside, and holds fire until within `_FIRE_RANGE_M`."""

    _directions: tuple[int, ...] = (1, -1)
    """The permitted directions in which to steer past the enemy: 1 is starboard and -1 is port."""

    def update(self, snapshot: Snapshot) -> None:
        ship = snapshot.ships[self.index]
        range_m, enemy_deg = self.find_nearest_enemy(snapshot)
        offset_deg = math.degrees(math.asin(min(1, _STANDOFF_M / range_m))) if range_m else 0
        headings_deg = (enemy_deg + direction * offset_deg for direction in self._directions)
        self.steer(snapshot, min(headings_deg, key=partial(_compute_turn_cost, snapshot, ship)))
        engaged = BATTERIES[wrap_180(enemy_deg - ship.heading_deg) > 0]
        for name, battery in zip(BATTERIES, (ship.port, ship.starboard), strict=True):
            if name == engaged:
                self.send_command(GunOrder(name, "fire-at-will" if range_m < _FIRE_RANGE_M else "load"))
            elif range_m < _FIRE_RANGE_M or battery.loaded == battery.guns:
                self.send_command(GunOrder(name, "stand-down"))
            else:
                self.send_command(GunOrder(name, "load"))


class SkilledFullSailBot(SkilledBot):
    """A `SkilledBot` that carries full sail until it is nearly alongside."""

    def update(self, snapshot: Snapshot) -> None:
        super().update(snapshot)
        range_m, enemy_deg = self.find_nearest_enemy(snapshot)
        ahead = abs(wrap_180(enemy_deg - snapshot.ships[self.index].heading_deg)) < _AHEAD_DEG
        self.send_command(SetSail("full" if ahead or range_m > _SHORTEN_SAIL_M else "topsails"))


class SkilledRandomSideBot(SkilledFullSailBot):
    """A `SkilledFullSailBot` whose approach side is chosen by the seed."""

    def __init__(self, battle: Battle, index: int) -> None:
        super().__init__(battle, index)
        self._directions = (get_turn_direction(battle.setup.seed),)

    def update(self, snapshot: Snapshot) -> None:
        if self.find_nearest_enemy(snapshot)[0] < _SHORTEN_SAIL_M:
            self._directions = SkilledBot._directions
        super().update(snapshot)


class LateLoadBot(HoldCourseBot):
    """Loads one battery after `_LOAD_DELAY_S`, and records the enemy's minimum range until it is loaded."""

    def update(self, snapshot: Snapshot) -> None:
        self.steer(snapshot, self._course_deg)
        if snapshot.time_s >= _LOAD_DELAY_S:
            self.send_command(GunOrder("starboard", "load"))
        nearest_m = min(self.find_nearest_enemy(snapshot)[0], self.findings.get("loaded_at_m", math.inf))
        self.findings["loaded_at_m"] = round(nearest_m)
        battery = snapshot.ships[self.index].starboard
        self.finished = battery.loaded == battery.guns
