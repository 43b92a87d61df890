"""A state machine that converts key events to commands for one ship."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from navalsim_core import (
    CHASE_ORDERS,
    GUN_ORDERS,
    SAIL_LEVELS,
    SHOTS,
    AutoTrim,
    Battery,
    Board,
    Brace,
    ChaseOrder,
    Command,
    FireNow,
    GunOrder,
    Helm,
    SetSail,
    SetShot,
    SetStaysails,
    SetTarget,
    Ship,
    Signal,
)
from navalsim_view.input.bindings import Action
from navalsim_view.input.events import KeyDown

DOUBLE_TAP_S = 0.3
"""Maximum interval between the two presses of a double tap."""

_HELM_DIRECTIONS = {Action.HELM_PORT: -1, Action.HELM_STARBOARD: 1}
_BRACE_DIRECTIONS = {
    "fore": {Action.FORE_ANTICLOCKWISE: 1, Action.FORE_CLOCKWISE: -1},
    "main": {Action.MAIN_ANTICLOCKWISE: 1, Action.MAIN_CLOCKWISE: -1},
}
_SAIL_INCREMENTS = {Action.MORE_SAIL: 1, Action.LESS_SAIL: -1}
_GUN_BATTERIES = {Action.PORT_GUNS: "port", Action.STARBOARD_GUNS: "starboard"}
_SHOT_BATTERIES = {Action.PORT_SHOT: "port", Action.STARBOARD_SHOT: "starboard"}

OPTIONAL_COMMAND_TYPES: dict[Action, type[Command]] = {
    **dict.fromkeys(_SHOT_BATTERIES, SetShot),
    Action.CHASE_GUNS: ChaseOrder,
    Action.FIRE_NOW: FireNow,
    Action.BOARD: Board,
    Action.STAYSAILS: SetStaysails,
}
"""The command type of each action that needs an optional feature."""


def _select_batteries_to_fire(batteries: Mapping[str, Battery]) -> list[str]:
    """Return the names of all `batteries`, less one that is out of range while the other has a shot."""
    has_shot = any(battery.status in ("ready", "poor-shot") for battery in batteries.values())
    return [
        name for name, battery in batteries.items() if not (has_shot and battery.status == "out-of-range")
    ]


class ShipControls:
    """Buffers key events. Call `consume_commands` immediately before each simulation step."""

    def __init__(self) -> None:
        self.latched_helm = 0
        """The helm position latched by a double tap: -1, 1, or 0 for none."""
        self._held_keys: dict[str, Action] = {}
        self._pending_actions: list[Action | Signal | SetTarget] = []
        self._first_tap: tuple[Action, float] | None = None
        self._brace_directions = dict.fromkeys(_BRACE_DIRECTIONS, 0)
        self._has_paused_input = False

    def on_key_down(self, action: Action, event: KeyDown) -> None:
        if event.key in self._held_keys:
            return
        self._held_keys[event.key] = action
        self.queue_action(action)
        if action in _HELM_DIRECTIONS:
            self._update_helm_latch(action, event)

    def on_paused_key_down(self, action: Action, event: KeyDown) -> None:
        """Queue `action` while the battle is paused, when a key cannot be held for a duration.

        A helm key toggles `latched_helm`, and a trim key braces to the limit. A key that is still held on
        resuming acts as usual.
        """
        self._held_keys[event.key], self._has_paused_input = action, True
        if direction := _HELM_DIRECTIONS.get(action):
            self.latched_helm = 0 if self.latched_helm else direction
            return
        brace_actions = {*_BRACE_DIRECTIONS["fore"], *_BRACE_DIRECTIONS["main"]}
        superseded = {Action.AUTO_TRIM} if action in brace_actions else set[Action]()
        superseded = brace_actions if action is Action.AUTO_TRIM else superseded
        self._pending_actions = [pending for pending in self._pending_actions if pending not in superseded]
        self.queue_action(action)

    def on_key_up(self, key: str) -> None:
        self._held_keys.pop(key, None)

    def queue_action(self, action: Action | Signal | SetTarget) -> None:
        """Queue a one-shot `action`, such as a click."""
        self._pending_actions.append(action)

    def get_target(self, ship: Ship) -> int | None:
        """Return the target that `ship` will have once the pending actions apply."""
        targets = (
            action.target for action in reversed(self._pending_actions) if isinstance(action, SetTarget)
        )
        return next(targets, ship.target)

    def release_keys(self) -> None:
        """Mark all keys as released. `latched_helm` is unchanged."""
        self._held_keys.clear()
        self._first_tap = None

    def consume_commands(self, ship: Ship) -> list[Command]:
        """Return the commands for `ship` from the input since the last call."""
        commands = [
            *self._build_helm_commands(ship),
            *self._build_brace_commands(ship),
            *self._build_action_commands(ship),
        ]
        self._pending_actions.clear()
        if self._has_paused_input:
            self._has_paused_input = False
            if self._resolve_direction(_HELM_DIRECTIONS):
                self.latched_helm = 0
            for group, directions in _BRACE_DIRECTIONS.items():
                self._brace_directions[group] = self._resolve_direction(directions)
        return commands

    def preview_commands(self, ship: Ship) -> list[Command]:
        """Return what `consume_commands` would, without consuming the input."""
        return deepcopy(self).consume_commands(ship)

    def _update_helm_latch(self, action: Action, event: KeyDown) -> None:
        previous_action, previous_tap_s = self._first_tap or (None, 0.0)
        if previous_action is action and event.earliest_s - previous_tap_s <= DOUBLE_TAP_S:
            self.latched_helm, self._first_tap = _HELM_DIRECTIONS[action], None
        else:
            self.latched_helm, self._first_tap = 0, (action, event.latest_s)

    def _resolve_direction(self, directions: Mapping[Any, int]) -> int:
        """Return the direction of the latest active key, or 0. A tap within one frame counts once."""
        actions = reversed((*self._pending_actions, *self._held_keys.values()))
        return next((directions[action] for action in actions if action in directions), 0)

    def _build_helm_commands(self, ship: Ship) -> list[Command]:
        position = self.latched_helm or self._resolve_direction(_HELM_DIRECTIONS)
        return [] if position == ship.helm else [Helm(position)]

    def _build_brace_commands(self, ship: Ship) -> list[Command]:
        """A held key braces its group toward the limit. Releasing it stops the group at its current angle."""
        commands: list[Command] = []
        for group, yards in (("fore", ship.fore), ("main", ship.main)):
            direction = self._resolve_direction(_BRACE_DIRECTIONS[group])
            if direction != self._brace_directions[group]:
                self._brace_directions[group] = direction
                if direction:
                    sign = -1 if group in ship.particulars.fore_and_aft_groups else 1
                    commands.append(Brace(group, direction * sign * yards.limit_deg))
                elif not ship.auto_trim:  # keep auto-trim if it was enabled during the hold
                    commands.append(Brace(group, yards.angle_deg))
        return commands

    def _build_action_commands(self, ship: Ship) -> list[Command]:
        """Convert the pending actions cumulatively, because `ship` does not yet reflect the earlier ones."""
        sail_index = SAIL_LEVELS.index(ship.sail)
        batteries = {"port": ship.port, "starboard": ship.starboard}
        order_indices = {name: GUN_ORDERS.index(battery.order) for name, battery in batteries.items()}
        shot_indices = {name: SHOTS.index(battery.shot) for name, battery in batteries.items()}
        chase_index = CHASE_ORDERS.index(ship.chase_order)
        boarding, staysails = ship.boarding.ordered, ship.staysails_ordered
        commands: list[Command] = []
        for action in self._pending_actions:
            if isinstance(action, Signal | SetTarget):
                commands.append(action)
            elif action is Action.AUTO_TRIM:
                commands.append(AutoTrim(True))
            elif action in _SAIL_INCREMENTS and 0 <= sail_index + _SAIL_INCREMENTS[action] < len(SAIL_LEVELS):
                sail_index += _SAIL_INCREMENTS[action]
                commands.append(SetSail(SAIL_LEVELS[sail_index]))
            elif battery := _GUN_BATTERIES.get(action):
                order_indices[battery] = (order_indices[battery] + 1) % len(GUN_ORDERS)
                commands.append(GunOrder(battery, GUN_ORDERS[order_indices[battery]]))
            elif battery := _SHOT_BATTERIES.get(action):
                shot_indices[battery] = (shot_indices[battery] + 1) % len(SHOTS)
                commands.append(SetShot(battery, SHOTS[shot_indices[battery]]))
            elif action is Action.CHASE_GUNS:
                chase_index = (chase_index + 1) % len(CHASE_ORDERS)
                commands.append(ChaseOrder(CHASE_ORDERS[chase_index]))
            elif action is Action.FIRE_NOW:
                commands += map(FireNow, _select_batteries_to_fire(batteries))
            elif action is Action.BOARD:
                boarding = not boarding
                commands.append(Board(boarding))
            elif action is Action.STAYSAILS:
                staysails = not staysails
                commands.append(SetStaysails(staysails))
        return commands
