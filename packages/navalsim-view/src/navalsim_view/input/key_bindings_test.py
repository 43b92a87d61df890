import pytest

from navalsim_core import NavalsimError
from navalsim_view.input.bindings import BATTLE_KEYMAP, GROUPS, MENU_KEYMAP, Action
from navalsim_view.input.key_bindings import DEFAULT_BINDINGS, KeyBindings, Slot
from navalsim_view.input.keys import KEY_NAMES

SLOTS = [Slot(*item) for group in GROUPS for item in group.keys.items()]
HELM_PORT = Slot("A", Action.HELM_PORT)


def test_default_keys_are_valid_and_do_not_conflict():
    assert {slot.default_key for slot in SLOTS} <= KEY_NAMES
    assert not any(map(DEFAULT_BINDINGS.find_conflicts, SLOTS))


def test_every_slot_round_trips_through_settings():
    for slot in SLOTS:
        bindings = DEFAULT_BINDINGS.rebind(slot, "F5")
        assert KeyBindings.from_settings(bindings.to_settings()) == bindings != DEFAULT_BINDINGS
        assert bindings.rebind(slot, slot.default_key).to_settings() == {}


def test_rebinding_replaces_only_one_key():
    bindings = DEFAULT_BINDINGS.rebind(HELM_PORT, "F5")
    actions = [bindings.find_action(BATTLE_KEYMAP, key) for key in ("F5", "←", "A")]
    assert actions == [Action.HELM_PORT, Action.HELM_PORT, None]
    assert bindings.find_action(MENU_KEYMAP, "F5") is None


def test_conflict_is_mutual_and_rebound_key_wins():
    bindings = DEFAULT_BINDINGS.rebind(HELM_PORT, "J")
    assert bindings.find_conflicts(HELM_PORT) == [Action.PORT_GUNS]
    assert bindings.find_conflicts(Slot("J", Action.PORT_GUNS)) == [Action.HELM_PORT]
    assert bindings.find_action(BATTLE_KEYMAP, "J") is Action.HELM_PORT


def test_key_on_another_screen_is_not_a_conflict():
    assert not DEFAULT_BINDINGS.rebind(slot := Slot("A", Action.TURN_LEFT), "J").find_conflicts(slot)


def test_key_names_ignore_case():
    assert KeyBindings.from_settings({"helm-port": ["pgup"]}).get_keys(Action.HELM_PORT) == ("PgUp", "←")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"row": ["A"]}, "unknown action 'row'"),
        ({"helm-port": ["Hyper"]}, "unknown key 'Hyper'"),
        ({"helm-port": ["A", "B", "C"]}, "has 3 keys; expected at most 2"),
    ],
)
def test_invalid_keys_are_rejected(keys, message):
    with pytest.raises(NavalsimError, match=message):
        KeyBindings.from_settings(keys)
