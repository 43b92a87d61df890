"""Runs several headless games in one room, over loopback sockets."""

import time

from navalsim_core import Setup
from navalsim_view.testing.game_driver import GameDriver

SQUADRONS = "crown=frigate:player,brig,cutter&cabal=frigate,brig&seed=5"


class MultiplayerHarness:
    def __init__(self):
        self.drivers = []

    def create_driver(self, name="Ben", **options):
        self.drivers.append(driver := GameDriver(**options))
        driver.game.room_options.port, driver.game.room_options.name = 0, name
        return driver

    def host_room(self, link_query=SQUADRONS, name="Anne", server=None, **options):
        host = self.create_driver(name, **options)
        host.game.room_options.server = server
        host.game.open_builder(Setup.from_link(f"navalsim://battle?{link_query}", host.game.rules))
        host.click_button("host")
        self.wait_for_connection(host)
        return host

    def join_room(self, invitation, name="Ben", ship=None):
        guest = self.create_driver(name)
        guest.desktop.clipboard = invitation
        guest.click_button("join")
        self.wait_for_connection(guest)
        if ship is not None:
            guest.click_button("seat", ship)
            self.wait_until(lambda: "Give up" in guest.texts or guest.screen.name == "Battle")
        return guest

    def wait_for_connection(self, driver):
        self.wait_until(lambda: driver.screen.title != "Connecting")

    def start_battle(self, host):
        host.click_button("start")
        self.wait_until(lambda: all(driver.screen.name == "Battle" for driver in self.drivers))

    def wait_until(self, predicate, timeout_s=60):
        """Advance every game in real time until `predicate()` is true. Fail after `timeout_s`."""
        deadline_s = time.monotonic() + timeout_s
        while not predicate():
            assert time.monotonic() < deadline_s, [driver.texts for driver in self.drivers]
            time.sleep(0.005)
            for driver in self.drivers:
                driver.advance_time(0.005, 0.005)

    def wait_for_text(self, driver, text):
        self.wait_until(lambda: text in " ".join(driver.texts))

    def close(self):
        for driver in reversed(self.drivers):
            driver.game.close_connection()


def copy_invitation(driver):
    driver.click_button("copy")
    return driver.desktop.clipboard
