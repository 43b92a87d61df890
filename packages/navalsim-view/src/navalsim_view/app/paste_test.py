import glfw
import pytest

from navalsim_core import Setup
from navalsim_view.app import window
from navalsim_view.input.events import Paste
from navalsim_view.testing.game_driver import GameDriver

LINK = "navalsim://battle?crown=cutter:player&cabal=brig"


@pytest.mark.parametrize(
    ("clipboard", "expected"),
    [("Anne", "xAnne"), ("\ufeffAnne\r\n\tLee\b\r\n", "xAnne Lee"), ("y" * 100_000, "x" + "y" * 23)],
    ids=["plain", "multiline", "oversized"],
)
def test_paste_appends_clipboard_to_name_field(clipboard, expected):
    driver = GameDriver()
    driver.game.room_options.name = "x"
    driver.game.open_multiplayer()
    driver.click_button("name")
    driver.desktop.clipboard = clipboard
    driver.game.handle_event(Paste())
    assert expected in [text.rstrip("|_") for text in driver.texts]


def test_paste_loads_link_in_builder():
    driver = GameDriver()
    driver.desktop.clipboard = f"Try {LINK} tonight."
    driver.game.handle_event(Paste())
    assert driver.screen.setup == Setup.from_link(LINK)


@pytest.mark.parametrize(
    ("code", "key_name", "modifiers", "expected"),
    [
        (glfw.KEY_V, "v", window._SHORTCUT_MODIFIER, True),
        (glfw.KEY_V, "v", 0, False),
        (glfw.KEY_V, "v", window._SHORTCUT_MODIFIER | glfw.MOD_ALT, False),
        (glfw.KEY_PERIOD, "v", window._SHORTCUT_MODIFIER, True),
        (glfw.KEY_V, "k", window._SHORTCUT_MODIFIER, False),
        (glfw.KEY_V, "м", window._SHORTCUT_MODIFIER, True),
    ],
    ids=["us", "no-modifier", "altgr", "dvorak-v", "dvorak-k", "cyrillic"],
)
def test_paste_shortcut_follows_keyboard_layout(monkeypatch, code, key_name, modifiers, expected):
    monkeypatch.setattr(glfw, "get_key_name", lambda *_: key_name)
    assert window._is_paste_shortcut(code, modifiers) == expected
