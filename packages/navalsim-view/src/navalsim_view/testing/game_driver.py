"""Drives a `Game` from tests with synthetic input events and no window."""

import secrets

import numpy as np

from navalsim_core import Setup, ShipSetup, load_rules
from navalsim_view.app.game import Game
from navalsim_view.input.events import KeyDown, KeyUp, PointerDown, PointerMoved, PointerUp, TextInput
from navalsim_view.storage.profile import Profile


def create_frozen_ship(ship_class, side, x_m, y_m, commander="none", heading_deg=90):
    return ShipSetup(
        ship_class, side, commander=commander, x_m=x_m, y_m=y_m, heading_deg=heading_deg, frozen=True
    )


class FakeDesktop:
    clipboard = ""
    closed = False

    def close(self):
        self.closed = True


class GameDriver:
    def __init__(
        self, battle=None, *, rules=None, record=None, size=(1280, 720), profile=None, overrides=None
    ):
        """`battle` is a `Setup`, a link's query string, or None to open the builder.

        `profile` is a profile's name. The default is a new one, so that tests share no settings, and it
        saves no battles.
        """
        self.desktop = FakeDesktop()
        self.game = Game(
            self.desktop, rules or load_rules(), record, Profile(profile or secrets.token_hex(8)), overrides
        )
        self.game.autosaver.enabled = profile is not None
        self.game.display.size = size
        self.game.warm_up_task.future.result()
        self.now_s = 0.0
        if isinstance(battle, str):
            battle = Setup.from_link(f"navalsim://battle?{battle}", self.game.rules)
        if battle:
            self.game.start_battle(battle, self.game.rules)
        else:
            self.game.open_builder()

    @property
    def screen(self):
        return self.game.screen

    @property
    def ship(self):
        return self.screen.ship

    @property
    def battle(self):
        return self.screen.session.battle

    @property
    def texts(self):
        """Every string drawn on the current screen."""
        return self.game.build_draw_list().texts

    def find_quads(self, kind, colour):
        """Return the position (x + yj, in pixels), width and angle of each quad of `kind` and `colour`."""
        rows = self.game.build_draw_list().build_instances().astype(float)
        rows = rows[(rows[:, 5] == kind) & np.isclose(rows[:, 10:14], colour).all(axis=1)]
        x, y, half_width, _, local_angle, *_, origin_x, origin_y, group_angle, _ = rows.T
        position = origin_x + 1j * origin_y + (x + 1j * y) * np.exp(1j * group_angle)
        columns = position, 2 * half_width, np.degrees(local_angle + group_angle)
        return np.rec.fromarrays(columns, names="position,width,turn_deg")

    def press_key(self, key):
        self.game.handle_event(KeyDown(key, self.now_s, self.now_s))

    def release_key(self, key):
        self.game.handle_event(KeyUp(key))

    def tap_keys(self, *keys):
        for key in keys:
            self.press_key(key)
            self.release_key(key)

    def type_text(self, text):
        for char in text:
            self.game.handle_event(TextInput(char))

    def find_reachable_buttons(self, keys):
        """Return the set of buttons that any sequence of `keys` can focus."""
        visited, pending = set(), [self.screen.focus]
        while pending:
            visited.add(start := pending.pop())
            for key in keys:
                self.screen.focus = start
                self.tap_keys(key)
                pending += {self.screen.focus} - visited - set(pending)
        return visited

    def hold_key(self, key, seconds):
        self.press_key(key)
        self.advance_time(seconds)
        self.release_key(key)

    def move_pointer(self, x, y):
        """Move the pointer to (`x`, `y`), in points."""
        self.game.handle_event(PointerMoved(x * self.game.display.scale, y * self.game.display.scale))

    def click_button(self, *button):
        self.move_pointer(*self.game.build_draw_list().buttons[button].centre)
        self.game.handle_event(PointerDown())
        self.game.handle_event(PointerUp())

    def advance_time(self, seconds=0.1, frame_s=0.1):
        for _ in range(round(seconds / frame_s)):
            self.now_s += frame_s
            self.game.advance(frame_s)

    def wait_until(self, predicate, timeout_s=600):
        deadline_s = self.now_s + timeout_s
        while not predicate():
            assert self.now_s < deadline_s, f"still waiting after {timeout_s} s"
            self.advance_time()
