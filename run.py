"""Create a virtual environment beside this file, then start the game or the checks.

python run.py [LINK]         play
python run.py test [ARGS]    run the nox sessions; ARGS go to nox
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")


def has_other_python() -> bool:
    """Return True if `VENV` exists and belongs to another minor version of Python."""
    config = VENV / "pyvenv.cfg"
    return config.exists() and " = {}.{}".format(*sys.version_info) not in config.read_text("utf-8")


def install_requirements(purpose: str, requirements: list[str]) -> None:
    """Install `requirements` in `VENV`, unless no project file has changed since the last install."""
    projects = [ROOT / "pyproject.toml", *sorted(ROOT.glob("packages/*/pyproject.toml"))]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in projects)).hexdigest()
    stamp = VENV / f"installed-for-{purpose}"
    if stamp.exists() and stamp.read_text() == digest and not has_other_python():
        return
    print(f"Setting up {VENV}. This takes a minute or two, once.", flush=True)
    venv.create(VENV, clear=has_other_python(), with_pip=True, symlinks=os.name != "nt")
    pip = [SCRIPTS / "python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--prefer-binary", *requirements], cwd=ROOT):
        sys.exit("Set-up failed; see pip's error above.")
    stamp.write_text(digest)


def main(args: list[str]) -> int:
    if sys.version_info < (3, 14):  # noqa: UP036 - an older Python reaches this file first
        sys.exit("navalsim needs Python 3.14 or newer.")
    import tomllib

    game = [f"--editable=packages/navalsim-{name}" for name in ("core", "room", "view")]
    if args[:1] != ["test"]:
        install_requirements("play", game)
        return subprocess.call([SCRIPTS / "navalsim", *args])

    dev = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["dependency-groups"]["dev"]
    extras = ["-e", "packages/navalsim-core[env]", "-e", "packages/navalsim-tools[studio,cluster]"]
    install_requirements("tests", [*game, *extras, *dev])
    path = os.pathsep.join([str(SCRIPTS), os.environ.get("PATH", "")])
    return subprocess.call([SCRIPTS / "nox", *args[1:]], cwd=ROOT, env={**os.environ, "PATH": path})


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
