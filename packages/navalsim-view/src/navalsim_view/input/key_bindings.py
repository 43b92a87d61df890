"""The player's keys: the defaults in `bindings`, with the player's changes applied."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, Self

from attrs import frozen

from navalsim_core import NavalsimError
from navalsim_view.input import bindings
from navalsim_view.input.bindings import Action
from navalsim_view.input.gamepad_bindings import (
    GAMEPAD_ACTIONS,
    GAMEPAD_KEYS,
    find_gamepad_action,
    is_gamepad_key,
)
from navalsim_view.input.keys import KEY_NAMES

type Keymap = Mapping[str, Action]
"""The actions that are available on one screen, by their default keys."""


class Slot(NamedTuple):
    """One of an action's keys, identified by its default. It is the unit of rebinding."""

    default_key: str
    action: Action


ACTIONS_BY_NAME = {action.name.lower().replace("_", "-"): action for action in Action}
"""The names that lessons and saved files use."""

_ALL_SLOTS = dict.fromkeys(Slot(*item) for group in bindings.GROUPS for item in group.keys.items())
_SLOTS_BY_ACTION = {action: [slot for slot in _ALL_SLOTS if slot.action is action] for action in Action}
_KEYS_BY_FOLDED_NAME = {key.casefold(): key for key in KEY_NAMES}
_CONTEXTS = (
    bindings.BATTLE_KEYMAP | bindings.LESSON_KEYMAP,
    bindings.SIGNAL_LIST_KEYMAP,
    bindings.REPLAY_KEYMAP,
    bindings.MENU_KEYMAP | bindings.SHIPYARD.keys | dict(_SLOTS_BY_ACTION[Action.FULL_SCREEN]),
    bindings.MENU_KEYMAP | bindings.PAUSE_MENU_KEYMAP,
)
"""The keymaps that are active together. Two actions conflict only if they share one."""


@frozen(cache_hash=True)
class KeyBindings:
    """Immutable and hashable, so that it can be part of a draw cache's key."""

    changes: frozenset[tuple[Slot, str]] = frozenset()
    """Each rebound slot with its key."""
    shows_gamepad: bool = False
    """Whether `get_key` prefers the gamepad's key. Both devices work in either case."""

    @classmethod
    def from_settings(cls, keys_by_name: Mapping[str, Sequence[str]]) -> Self:
        """Parse the result of `to_settings`. Raises `NavalsimError`."""
        return cls(frozenset(change for item in keys_by_name.items() for change in _parse_changes(*item)))

    def to_settings(self) -> dict[str, tuple[str, ...]]:
        """Return all the keys of each action that has a rebound one, by the action's name."""
        rebound = {slot.action for slot, _ in self.changes}
        return {name: self.get_keys(action) for name, action in ACTIONS_BY_NAME.items() if action in rebound}

    def rebind(self, slot: Slot, key: str) -> KeyBindings:
        changes = dict(self.changes) | {slot: key}
        return KeyBindings(frozenset((slot, key) for slot, key in changes.items() if key != slot.default_key))

    def get_slot_key(self, slot: Slot) -> str:
        return _index_changes(self).get(slot, slot.default_key)

    def get_keys(self, action: Action) -> tuple[str, ...]:
        return tuple(map(self.get_slot_key, _SLOTS_BY_ACTION[action]))

    def get_key(self, action: Action) -> str:
        """Return the first key of `action`, which is the one that the HUD and lessons show."""
        if self.shows_gamepad and action in GAMEPAD_KEYS:
            return GAMEPAD_KEYS[action]
        return self.get_slot_key(_SLOTS_BY_ACTION[action][0])

    def list_actions(self, key: str) -> list[Action]:
        """Return every action that `key` triggers on any screen."""
        if is_gamepad_key(key):
            return list(GAMEPAD_ACTIONS.get(key, ()))
        return [slot.action for slot in _ALL_SLOTS if self.get_slot_key(slot) == key]

    def find_action(self, keymap: Keymap, key: str) -> Action | None:
        """Return the action of `keymap` that `key` triggers. In a conflict, a rebound key wins."""
        if is_gamepad_key(key):
            return find_gamepad_action(key, keymap.values())
        slots = [slot for slot in map(Slot._make, keymap.items()) if self.get_slot_key(slot) == key]
        return min(slots, key=lambda slot: slot.default_key == key).action if slots else None

    def find_conflicts(self, slot: Slot) -> list[Action]:
        """Return the other actions that have the key of `slot` on some screen where `slot` is active."""
        key = self.get_slot_key(slot)
        conflicts = (
            other.action
            for keymap in _CONTEXTS
            if keymap.get(slot.default_key) is slot.action
            for other in map(Slot._make, keymap.items())
            if other.action is not slot.action and self.get_slot_key(other) == key
        )
        return list(dict.fromkeys(conflicts))


DEFAULT_BINDINGS = KeyBindings()


@lru_cache(maxsize=4)
def _index_changes(key_bindings: KeyBindings) -> dict[Slot, str]:
    return dict(key_bindings.changes)


def _parse_changes(name: str, keys: Sequence[str]) -> Iterator[tuple[Slot, str]]:
    if name not in ACTIONS_BY_NAME:
        raise NavalsimError(f"keys: unknown action {name!r}; expected a name such as helm-port")
    slots = _SLOTS_BY_ACTION[ACTIONS_BY_NAME[name]]
    if len(keys) > len(slots):
        raise NavalsimError(f"keys.{name}: has {len(keys)} keys; expected at most {len(slots)}")
    for slot, text in zip(slots, keys, strict=False):
        if not (key := _KEYS_BY_FOLDED_NAME.get(text.casefold())):
            raise NavalsimError(f"keys.{name}: unknown key {text!r}; expected a name such as A, ← or F5")
        if key != slot.default_key:
            yield slot, key
