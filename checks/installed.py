"""Builds each package and runs it from a new virtual environment outside the checkout: `nox -s package`.

It needs the package index and compiles core several times, so the default test run omits it. All the
environments share one new compile cache, which the first test that runs a battle fills.
"""

import contextlib
import json
import os
import stat
import subprocess
import sys
import tarfile
import venv
import zipfile
from pathlib import Path

import pytest
import reference_battle
from PIL import Image

from navalsim_core import Scene, Setup
from navalsim_room import Client
from navalsim_room.testing.rooms import poll_until
from navalsim_view.testing.xvfb import XvfbGameProcess, wait_until

ROOT = Path(__file__).parents[1]
PACKAGES = ("core", "room", "view", "tools")
LINK = "navalsim://battle?crown=frigate:player&cabal=brig"


class Installation:
    """A new virtual environment, and a working directory for its programs."""

    def __init__(self, directory, cache, *requirements):
        self.directory, self.venv = directory, directory / "venv"
        self.variables = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        self.variables["NUMBA_CACHE_DIR"] = str(cache)
        venv.create(self.venv, with_pip=True, symlinks=os.name != "nt")
        self.run("python", "-m", "pip", "install", "--quiet", "--no-compile", *requirements)

    def start(self, program, *args, **variables):
        return subprocess.Popen(
            [self.venv / ("Scripts" if os.name == "nt" else "bin") / program, *args],
            cwd=self.directory,
            env=self.variables | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def run(self, program, *args):
        return wait_for_output(self.start(program, *args))

    def list_packages(self):
        installed = json.loads(self.run("python", "-m", "pip", "list", "--format=json"))
        return {package["name"].lower().replace("_", "-") for package in installed} - {"pip", "setuptools"}


def wait_for_output(process):
    output, errors = process.communicate()
    assert process.returncode == 0, output + errors
    return output


@contextlib.contextmanager
def make_read_only(directory):
    """Make `directory` read-only within the block.

    Also assert no writes, because root ignores permissions.
    """

    def stat_paths():
        return {path: path.stat() for path in [directory, *directory.rglob("*")] if not path.is_symlink()}

    before = stat_paths()
    for path, original in before.items():
        path.chmod(original.st_mode & ~(stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH))
    try:
        yield
        after = stat_paths()
    finally:
        for path, original in before.items():
            path.chmod(original.st_mode)
    assert [
        path for path in after if path not in before or after[path].st_mtime != before[path].st_mtime
    ] == []


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    """Each package's wheel, built from its sdist, keyed by the suffix of the package's name."""
    dist_directory = tmp_path_factory.mktemp("dist")
    for package in ROOT.glob("packages/*"):
        subprocess.run([sys.executable, "-m", "build", "--outdir", dist_directory, package], check=True)
    return {name: next(dist_directory.glob(f"navalsim_{name}-*.whl")) for name in PACKAGES}


@pytest.fixture(scope="module")
def install(tmp_path_factory):
    cache = tmp_path_factory.mktemp("cache")
    return lambda *requirements: Installation(tmp_path_factory.mktemp("install"), cache, *requirements)


@pytest.fixture(scope="module")
def core(install, wheels):
    return install(wheels["core"])


@pytest.fixture(scope="module")
def digest():
    return f"{reference_battle.replay_record().digest()}\n"


@pytest.mark.parametrize("name", PACKAGES)
def test_wheel_and_sdist_contain_all_package_files_and_no_tests(wheels, name):
    def list_files(directory, prefix):
        paths = (path for path in directory.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
        return {f"{prefix}/{path.relative_to(directory).as_posix()}" for path in paths}

    package = f"navalsim_{name}"
    expected = list_files(ROOT / "packages" / f"navalsim-{name}" / "src" / package, package)
    expected = {member for member in expected if not member.endswith(("_test.py", "/conftest.py"))}
    expected = {member for member in expected if "/testing/" not in member}
    expected |= list_files(ROOT / "data", f"{package}/data") if name == "core" else set()
    with zipfile.ZipFile(wheels[name]) as wheel:
        assert {member for member in wheel.namelist() if ".dist-info/" not in member} == expected
    with tarfile.open(next(wheels[name].parent.glob(f"{package}-*.tar.gz"))) as sdist:
        assert {member.partition("/src/")[2] for member in sdist.getnames() if "/src/" in member} == expected


def test_core_installs_only_four_direct_dependencies(core):
    transitive = {"llvmlite", "typing-extensions"}
    assert core.list_packages() - transitive == {"navalsim-core", "attrs", "cattrs", "numba", "numpy"}


def test_concurrent_cold_starts_work_from_read_only_install(core, digest):
    cache = Path(core.variables["NUMBA_CACHE_DIR"])
    assert not any(cache.iterdir())
    with make_read_only(core.venv):
        processes = [core.start("python", "-B", reference_battle.__file__) for _ in range(3)]
        assert [wait_for_output(process) for process in processes] == [digest] * 3
    cache_mtimes = {path: path.stat().st_mtime for path in cache.rglob("*.nbc")}
    assert core.run("python", reference_battle.__file__) == digest
    assert cache_mtimes, "nothing was cached"
    assert {path: path.stat().st_mtime for path in cache.rglob("*.nbc")} == cache_mtimes, "it compiled again"


def test_core_runs_with_unwritable_cache_directory(core, digest):
    (core.directory / "file").touch()
    invalid_directory = str(core.directory / "file" / "cache")
    assert (
        wait_for_output(core.start("python", reference_battle.__file__, NUMBA_CACHE_DIR=invalid_directory))
        == digest
    )


def test_core_installs_from_a_git_url(install):
    installation = install(f"git+{ROOT.as_uri()}#subdirectory=packages/navalsim-core")
    assert "has struck" in installation.run("python", ROOT / "examples" / "duel.py")


def test_core_with_env_extra_runs_registered_tasks(install, wheels):
    installation = install(f"{wheels['core']}[env]")
    assert "Squadron-v1" in installation.run("python", ROOT / "examples" / "scores.py", "1")


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_server_installs_without_view_and_hosts_a_bot(install, wheels, source):
    git_urls = {name: f"git+{ROOT.as_uri()}#subdirectory=packages/navalsim-{name}" for name in PACKAGES}
    installation = install(*({"wheel": wheels, "git": git_urls}[source][name] for name in ("core", "room")))
    expected = {"navalsim-core", "navalsim-room", "attrs", "cattrs", "numba", "numpy", "websockets"}
    assert installation.list_packages() - {"llvmlite", "typing-extensions"} == expected
    server = installation.start("navalsim-room", "serve", "--port", "0")
    try:
        with Client.host(server.stdout.readline().split()[-1], "Host", Setup.from_link(LINK)) as host:
            poll_until(lambda: host.status == "connected", host)
            bot = installation.start("python", ROOT / "examples" / "bots" / "gunner.py", host.invitation)
            poll_until(lambda: host.lobby.player_of(1), host)
            host.set_time_scale(8)
            host.start()
            poll_until(lambda: host.moment[1].ships[1].tally.shots and host.agreed, host, timeout_s=300)
            assert host.moment[1].ships[1].commander == "player"
    finally:
        server.terminate()
    wait_for_output(server)
    assert "stopped" in wait_for_output(bot)


def test_tools_run_without_graphics_packages(install, wheels):
    tools = install(wheels["core"], wheels["tools"])
    assert not tools.list_packages() & {"navalsim-view", "moderngl", "glfw", "av"}
    tools.run("navalsim-pace", "run", "--seeds", "2", "--pairs", "brig:cutter", "--html", "pace.html")
    assert "data:image/" in (tools.directory / "pace.html").read_text("utf-8")
    tools.run("navalsim-polar", "check")
    tools.run("navalsim-cleanroom", ROOT / "docs", "--data", ROOT / "data")

    (tools.directory / "scene.toml").write_text(f'format = 1\nlink = "{LINK}"\nduration_s = 1\n')
    studio = tools.start("navalsim-studio", "still", "scene.toml", "--at", "0", "-o", "still.png")
    _, errors = studio.communicate()
    assert (studio.returncode, errors.count("\n"), "[studio]" in errors) == (1, 1, True), errors


@pytest.mark.needs_window
def test_the_game_plays_and_records_a_battle(install, wheels):
    game = install(wheels["core"], wheels["room"], wheels["view"])
    record_path = game.directory / "fight.json"
    with contextlib.closing(XvfbGameProcess(game.directory)) as screen:
        process = game.start("navalsim", LINK, "--record", record_path, DISPLAY=screen.env["DISPLAY"])
        try:
            wait_until(
                lambda: (
                    process.poll() is not None
                    or (record_path.exists() and Scene.load(record_path).duration_s >= 5)
                ),
                "a record",
                timeout_s=600,
                interval_s=1,
            )
            assert process.poll() is None
        finally:
            process.terminate()
            print(*process.communicate())
    assert Scene.load(record_path).first_difference_s() is None


@pytest.mark.needs_gl
def test_studio_makes_a_still_and_a_video(install, wheels):
    studio = install(wheels["core"], wheels["room"], wheels["view"], f"{wheels['tools']}[studio]")
    (studio.directory / "scene.toml").write_text(f'format = 1\nlink = "{LINK}"\nduration_s = 1\n')
    studio.run("navalsim-studio", "still", "scene.toml", "--at", "1", "-o", "still.png", "--size", "320x180")
    with Image.open(studio.directory / "still.png") as still:
        assert still.size == (320, 180)
        assert len(set(still.tobytes())) > 100
    studio.run("navalsim-studio", "video", "scene.toml", "-o", "film.mp4", "--draft")
    assert b"ftyp" in (studio.directory / "film.mp4").read_bytes()[:12]
