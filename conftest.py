"""Shared pytest configuration: the `--long` option, and skips for missing system packages."""

import functools
import os
import shutil
import signal
import subprocess
import sys

import hypothesis
import pytest

hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=50
)
hypothesis.settings.load_profile("seeded")

for forcing_colour in ("FORCE_COLOR", "TTY_COMPATIBLE", "TTY_INTERACTIVE"):
    os.environ.pop(forcing_colour, None)  # tests read commands' output as plain text


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="run the soaks and the full statistical counts")


def pytest_configure():
    """Under nohup, replace the ignored SIGHUP with a no-op handler, which subprocesses do not inherit."""
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: None)


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--long"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("long")])
        items[:] = [item for item in items if not item.get_closest_marker("long")]


@pytest.fixture(scope="session", autouse=True)
def navalsim_home(tmp_path_factory):
    """Keep tests, and the programs that they start, out of the user's own directory."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NAVALSIM_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session")
def sample(request):
    """A function that picks a count: `sample(3, 100)` is 3 by default, and 100 with `--long`."""
    return lambda short, long: long if request.config.getoption("--long") else short


@functools.cache
def can_draw_headless():
    probe = "import moderngl; moderngl.create_standalone_context(backend='egl', require=330)"
    return subprocess.run([sys.executable, "-c", probe], capture_output=True).returncode == 0


def pytest_runtest_setup(item):
    missing = []
    if item.get_closest_marker("needs_gl") and not can_draw_headless():
        missing += ["libegl1", "libgl1", "libgl1-mesa-dri"]
    if item.get_closest_marker("needs_window"):
        missing += [program.lower() for program in ("Xvfb", "xdotool", "xclip") if not shutil.which(program)]
    if missing:
        skip_or_fail = pytest.fail if os.environ.get("NAVALSIM_NO_SKIPS") else pytest.skip
        skip_or_fail(f"needs these system packages: {', '.join(missing)}")
