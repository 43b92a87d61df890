"""Names, and the seats of members who have disconnected."""

import pytest

from navalsim_core import NavalsimError, load_rules
from navalsim_room import Client, Limits, checked_name
from navalsim_room.server.members import MemberList
from navalsim_room.testing.rooms import connect_raw, poll_until

SCRIPT_NAMES = [
    "\u0639\u0644\u06cc\u200c\u0631\u0636\u0627",  # Persian, with a non-joiner
    "\u0dc1\u0dca\u200d\u0dbb\u0dd3",  # Sinhala, with a joiner and combining marks
    "\u182c\u1820\u1837\u180e\u1820",  # Mongolian, with a vowel separator
    "\u05d3\u05df\u200f",  # Hebrew, with a right-to-left mark
]


def build_loaders(name):
    officer_key = next(iter(load_rules().under("extended").officers))
    return [
        lambda: checked_name(name),
        lambda: load_rules({"ships": {"brig": {"name": name}}}).classes["brig"].name,
        lambda: (
            load_rules({"extended": {"officers": {officer_key: {"name": name}}}})
            .under("extended")
            .officers[officer_key]
            .name
        ),
    ]


@pytest.mark.parametrize("name", SCRIPT_NAMES, ids=ascii)
def test_one_rule_accepts_player_officer_and_class_names(name):
    assert [load_name() for load_name in build_loaders(name)] == [name] * 3


@pytest.mark.parametrize("character", ["\x1b", "\x9b", "\u202e", "\u2066"], ids=ascii)
def test_controls_and_bidi_overrides_are_rejected_in_every_name(character):
    for load_name in build_loaders(f"A{character}B"):
        with pytest.raises(NavalsimError, match="name"):
            load_name()


@pytest.mark.parametrize("name", ["\u200c", "\u3164", " \ufe0f"], ids=ascii)
def test_invisible_player_name_is_rejected(name):
    with pytest.raises(NavalsimError, match="name"):
        checked_name(name)


def test_other_players_receive_a_name_unchanged(host_factory, auto_close):
    host = host_factory(start=False)
    auto_close(Client.join(host.invitation, SCRIPT_NAMES[0]))
    poll_until(lambda: len(host.lobby.players) == 2, host)
    assert host.lobby.players[1].name == SCRIPT_NAMES[0]


def test_duplicate_names_are_numbered():
    members, names = MemberList(Limits()), ["Sam", "Sam", "SAM", "Sa\u200dm", "x" * 24, "x" * 24]
    for index, name in enumerate(names):
        members.add(name, f"192.0.2.{index}")
    expected = ["Sam", "Sam 2", "SAM 3", "Sa\u200dm 4", "x" * 24, "x" * 22 + " 2"]
    assert [member.name for member in members] == expected


@pytest.mark.parametrize(("template", "max_count"), [("Bot", 3), ("Bot {}", Limits().members)])
def test_disconnected_watchers_never_fill_a_room(host_factory, template, max_count):
    host = host_factory(start=False)
    for index in range(Limits().members + 2):
        with connect_raw(host.invitation.partition("#")[0]) as watcher:
            watcher.send_greeting("join", key=host.lobby.key, name=template.format(index))
            assert len(watcher.wait_for("lobby")["players"]) <= max_count


def simulate_crash(client):
    """Stop `client` without sending a `LeaveRequest`."""
    client._connection._loop.call_soon_threadsafe(client._connection._stop_event.set)


def test_new_host_frees_the_ship_of_a_crashed_host(host_factory, guest_factory):
    host = host_factory(start=False)
    guest = guest_factory(host.invitation)
    simulate_crash(host)
    poll_until(lambda: guest.hosting, guest)
    guest.remove(host.me.id)
    guest.take(0)
    assert poll_until(lambda: guest.ship == 0, guest) == []


def test_saved_token_regains_only_a_disconnected_seat_in_the_invited_room(host_factory, guest_factory):
    host, other_host = host_factory(start=False), host_factory(start=False)
    old_invitation, options = host.invitation, {"saved_tokens": ["0" * 32, host.token]}
    second_window = guest_factory(old_invitation, **options)
    guest = guest_factory(old_invitation)
    assert second_window.ship is None
    host.remove(second_window.me.id)
    poll_until(lambda: guest.invitation != old_invitation, guest)
    simulate_crash(host)
    poll_until(lambda: guest.hosting, guest)
    assert guest_factory(other_host.invitation, **options).ship is None
    restarted = guest_factory(old_invitation, **options)
    assert (restarted.ship, restarted.hosting) == (0, True)
