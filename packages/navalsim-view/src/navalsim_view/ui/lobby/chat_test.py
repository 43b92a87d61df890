"""Tests of chat in the lobby and in battle."""

from navalsim_room import MAX_CHAT_LENGTH, ChatMessage
from navalsim_view.testing.multiplayer import copy_invitation
from navalsim_view.ui.draw.draw_list import UiContext
from navalsim_view.ui.draw.rect import Rect
from navalsim_view.ui.lobby.chat import ChatHistory

MARKUP = "<b>{hold helm-port}</b> %s"


def type_with_keys(driver, text):
    """Send key events around each character, as a window does."""
    for character in text:
        driver.press_key(key := "Space" if character == " " else character.upper())
        driver.type_text(character)
        driver.release_key(key)


def test_lobby_chat_stays_text_and_triggers_no_shortcut(harness):
    host = harness.host_room()
    guest = harness.join_room(copy_invitation(host))
    guest.desktop.clipboard = "unchanged"
    type_with_keys(guest, f"ycopy {MARKUP}")
    guest.tap_keys("Enter")
    harness.wait_until(lambda: all(f"copy {MARKUP}" in driver.texts for driver in (host, guest)))
    assert guest.desktop.clipboard == "unchanged"
    assert guest.game._connection.chat_draft == ""


def test_battle_chat_gives_no_orders_and_does_not_stop_the_battle(harness):
    host = harness.host_room()
    guest = harness.join_room(copy_invitation(host), ship=3)
    harness.start_battle(host)
    battle_screen, sail = guest.screen, guest.ship.sail
    type_with_keys(guest, "yss jl")
    assert guest.screen.name == "Chat"
    start_s = battle_screen.snapshot.time_s
    harness.wait_until(lambda: battle_screen.snapshot.time_s > start_s + 0.3)
    guest.tap_keys("Enter")
    assert guest.screen is battle_screen
    harness.wait_for_text(host, "Ben: ss jl")
    assert (guest.ship.sail, guest.ship.port.order) == (sail, "stand-down")
    host.advance_time(20, frame_s=10)
    assert "Ben: ss jl" not in host.texts
    host.tap_keys("Y")
    assert "ss jl" in host.texts


def test_longest_message_without_spaces_is_shown_whole():
    history = ChatHistory([ChatMessage(1, "Anne", text := "W" * MAX_CHAT_LENGTH)])
    ui = UiContext().build_draw_list(lambda ui: history.draw(ui, Rect(0, 0, 470, 400)))
    assert "".join(ui.texts) == f"Anne{text}"


def test_full_history_of_distinct_words_does_not_overflow_the_atlas():
    messages = [ChatMessage(1, "Anne", f"{'W' * 9}{row}M " * 2 + f"{'M' * row}W") for row in range(170)]
    ui = UiContext().build_draw_list(lambda ui: ChatHistory(messages).draw(ui, Rect(0, 0, 470, 85)))
    assert ui.texts[-1].endswith("MW")
    assert len(ui.atlas.regions) < 30
