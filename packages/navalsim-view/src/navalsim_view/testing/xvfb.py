"""Runs the game as a subprocess under Xvfb, for end-to-end tests."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import ImageGrab

from navalsim_view.testing.game_driver import GameDriver

GAME_COMMAND = (sys.executable, "-c", "from navalsim_view.cli import main; main()")
SMALL_WINDOW = (560, 320)
"""A window size that is fast with a software renderer."""


def wait_until(predicate, description, timeout_s=120, interval_s=0.05):
    """Poll `predicate` until it is truthy and return its value. `timeout_s` allows for a cold compile."""
    deadline_s = time.monotonic() + timeout_s
    while not (result := predicate()):
        assert time.monotonic() < deadline_s, f"still waiting for {description}"
        time.sleep(interval_s)
    return result


class XvfbGameProcess:
    """The game's process on a private X display, driven by xdotool and observed as a black box."""

    def __init__(self, directory):
        self.directory = directory
        self.process = None
        self._server = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        self.env = {**os.environ, "DISPLAY": f":{self._server.stdout.readline().strip()}"}
        self.home_directory = Path(tempfile.mkdtemp(dir=os.environ["NAVALSIM_HOME"]))
        self.env["NAVALSIM_HOME"] = str(self.home_directory)
        self.env.pop("WAYLAND_DISPLAY", None)
        self.env["PYGLFW_LIBRARY_VARIANT"] = "x11"
        # An unused socket path. Without it, libpulse finds the desktop's audio server and writes to HOME.
        self.env["PULSE_SERVER"] = f"unix:{directory}/no-sound"

    def launch(self, *args, size=SMALL_WINDOW, **env):
        self.stop_process()
        self.process = subprocess.Popen(
            [*GAME_COMMAND, *args], cwd=self.directory, env=self.env | env, stdout=subprocess.PIPE, text=True
        )
        self._window = self._wait_until(
            lambda: self.run_command("xdotool", "search", "--onlyvisible", "--name", " - navalsim"),
            "a window",
        )
        self.focus_window()
        if size:
            self.resize_window(*size)

    def open_builder(self):
        """Open the builder from a new player's start screen."""
        self.wait_for_title("Naval Gaming")
        (driver := GameDriver()).game.open_start_screen()
        self.click_button(driver, "builder")
        self.wait_for_title("Battle Builder")

    def focus_window(self):
        self.run_xdotool("windowfocus", "--sync", self._window)

    def get_geometry(self):
        """Return the window's (x, y, width, height), in pixels."""
        lines = self.run_xdotool("getwindowgeometry", "--shell", self._window).splitlines()
        return tuple(int(line.partition("=")[2]) for line in lines[1:5])

    def run_xdotool(self, *args):
        return self.run_command("xdotool", *map(str, args))

    def send_keys(self, *keys):
        self.run_xdotool("key", *keys)

    def resize_window(self, width, height):
        self.size = width, height
        self.run_xdotool(
            "windowmove", self._window, 0, 0, "windowsize", "--sync", self._window, width, height
        )

    def click_button(self, driver, *button):
        """Locate and click `button` in `driver`, which must be on the same screen, then in the window."""
        driver.game.display.size = self.size
        driver.click_button(*button)
        self.run_xdotool("mousemove", *map(round, driver.game.display.pointer), "click", 1)

    def get_title(self):
        return self.run_xdotool("getwindowname", self._window).removesuffix(" - navalsim")

    def wait_for_title(self, title, **options):
        self._wait_until(lambda: self.get_title() == title, title, **options)

    def read_clipboard(self):
        return self.run_command("xclip", "-selection", "clipboard", "-out")

    def capture_screenshot(self):
        return np.asarray(ImageGrab.grab((0, 0, *self.size), xdisplay=self.env["DISPLAY"]), dtype=int)

    def stop_process(self):
        if self.process:
            self.process.kill()
            self.process.communicate()
            self.process = None

    def close(self):
        self.stop_process()
        self._server.terminate()
        self._server.communicate()

    def _wait_until(self, predicate, description, **options):
        result = wait_until(lambda: predicate() or self.process.poll() is not None, description, **options)
        assert self.process.poll() is None, f"the program ended before {description}"
        return result

    def run_command(self, *command):
        return subprocess.run(
            command, env=self.env, capture_output=True, text=True, timeout=60
        ).stdout.strip()
