"""The project's nox sessions. They run in the environment that `python run.py test` or `uv run nox` made."""

import tomllib
from pathlib import Path

import nox

nox.options.default_venv_backend = "none"
nox.options.sessions = ["lint", "types", "cleanroom", "polars", "pace", "scenes", "tests"]

SCENES = sorted(map(str, Path("scenes").glob("*.toml")))
STILL_TIMES_S = {"tack": 40, "rake": 60, "line": 470, "fleet": 480, "prize": 91, "trailer": 60.8}
TRAILER_OPTIONS = ["--fps=24", "--megabytes=7", "--sound"]
PRIZE_OPTIONS = ["--fps=20", "--megabytes=2", "--sound", "--size=854x480", "--quality=medium"]


@nox.session
def lint(session: nox.Session) -> None:
    """Check style, formatting and the import contracts."""
    session.run("ruff", "check")
    session.run("ruff", "format", "--check")
    session.run("lint-imports")


@nox.session
def types(session: nox.Session) -> None:
    """Run strict mypy on the source."""
    session.run("mypy")


@nox.session
def cleanroom(session: nox.Session) -> None:
    """Check the word rules and each value's provenance.

    Add `-- --against DIR` to compare with a directory.
    """
    session.run("navalsim-cleanroom", *session.posargs)


@nox.session
def polars(session: nox.Session) -> None:
    """Check that each polar table matches its inputs."""
    session.run("navalsim-polar", "check")


@nox.session
def pace(session: nox.Session) -> None:
    """Check the lever log and the lever constraints, and run a few matches."""
    session.run("navalsim-pace", "check")
    session.run("navalsim-pace", "run", "--seeds", "2")


@nox.session
def scenes(session: nox.Session) -> None:
    """Check every scene against its pins."""
    session.run("navalsim-studio", "check", *SCENES)


@nox.session
def tests(session: nox.Session) -> None:
    """Run every test, with a small seeded sample for each statistical check."""
    session.run("pytest", "--numprocesses=2", *session.posargs)


@nox.session
def long(session: nox.Session) -> None:
    """Run every test, with full sample counts and the soak tests."""
    session.run("pytest", "--numprocesses=2", "--long", *session.posargs)


@nox.session
def docs(session: nox.Session) -> None:
    """Regenerate the reference pages and the schemas. A test fails while one is stale."""
    for script in sorted(Path("scripts/docs").glob("[a-z]*.py")):
        session.run("python", str(script))


@nox.session
def bench(session: nox.Session) -> None:
    """Run the speed and memory benchmarks in bench/, or only the named ones: `nox -s bench -- step`."""
    for name in session.posargs or sorted(path.stem for path in Path("bench").glob("[!_]*.py")):
        session.run("python", f"bench/{name}.py")


@nox.session
def gallery(session: nox.Session) -> None:
    """Regenerate the images in build/gallery, docs/images and scenes. `-- trailer` adds the videos."""
    session.run("python", "scripts/images/gallery.py")
    session.run("navalsim-polar", "plot", "-o", "docs/images/polars.png")
    session.run("navalsim-polar", "tracks", "frigate", "-o", "docs/images/tack-and-wear.png")
    sloop_arguments = (
        "examples/sloop.toml --data examples/sloop --at 3 --size 960x540 -o docs/images/sloop.jpg"
    )
    session.run("navalsim-studio", "still", *sloop_arguments.split())
    for name, at_s in (("dismasting", 43.8), ("boarding", 66.5)):
        arguments = f"scenes/prize.toml --at={at_s} --size=1120x630 -odocs/images/{name}.jpg"
        session.run("navalsim-studio", "still", *arguments.split())
    session.run("python", "scripts/images/dismasting.py")
    session.run("python", "scripts/images/guide.py")
    session.run("python", "scripts/images/pace.py")
    session.run("python", "scripts/images/ships.py")
    session.run("python", "scripts/images/weather.py")
    for name, at_s in STILL_TIMES_S.items():
        session.run("navalsim-studio", "still", f"scenes/{name}.toml", f"--at={at_s}", f"-oscenes/{name}.jpg")
    if "trailer" in session.posargs:
        session.run(
            "navalsim-studio", "video", "scenes/trailer.toml", *TRAILER_OPTIONS, "-oscenes/trailer.mp4"
        )
        session.run("navalsim-studio", "video", "scenes/prize.toml", *PRIZE_OPTIONS, "-oscenes/prize.mp4")


@nox.session
def pin(session: nox.Session) -> None:
    """Update the pins of the reference battle and the scenes, after an intended change."""
    session.run("python", "checks/reference_battle.py", "pin")
    session.run("navalsim-studio", "check", "--pin", *SCENES, "checks/reference_extended.toml")


@nox.session(python="3.15", venv_backend="virtualenv", download_python="never")
def latest_python(session: nox.Session) -> None:
    """Install every package on the latest Python, from wheels alone, and check the reference battle."""
    project = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]
    session.install("--only-binary=:all:", *(f"./packages/{name}" for name in project["dependencies"]))
    session.run("python", "checks/reference_battle.py", "check")


@nox.session(venv_backend="virtualenv", reuse_venv=True)
def platforms(session: nox.Session) -> None:
    """Check the reference battle's digest under Wine and qemu. `-- windows` or `-- arm64` selects one."""
    session.run("python", "checks/platforms.py", *session.posargs)


@nox.session(venv_backend="virtualenv", reuse_venv=True)
def learning(session: nox.Session) -> None:
    """Test the environments with Stable-Baselines3, SuperSuit and Gymnasium's recorders. Installs PyTorch."""
    tools = ["torch", "stable-baselines3", "supersuit", "moviepy", "pytest", "hypothesis"]
    session.install("--editable=packages/navalsim-core[env]", *tools)
    session.run("pytest", "checks/rl_integration.py", *session.posargs)


@nox.session(venv_backend="virtualenv")
def wheels(session: nox.Session) -> None:
    """Check that every dependency resolves to a wheel on each platform."""
    session.install("uv>=0.14")
    session.run("python", "checks/wheels.py")


@nox.session
def package(session: nox.Session) -> None:
    """Build the packages, and run each one's main job from a fresh environment outside the checkout."""
    session.run("pytest", "checks/installed.py", "--verbose", *session.posargs)
