"""The reference battle on Windows under Wine and on ARM64 Linux under qemu: `nox -s platforms`.

    python checks/platforms.py            both
    python checks/platforms.py windows    or arm64, for one

It needs x86-64 Debian or Ubuntu, and `micromamba` on the PATH. An emulator that is missing is installed
with apt. The Pythons come from conda-forge and the wheels through pip; they are kept in build/platforms.
Core and the battle are run in place, from the checkout.
"""

import os
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build" / "platforms"
CORE = ROOT / "packages" / "navalsim-core"
PYTHON = "3.14"

Command = list[str | Path]


def run_command(*command: str | Path) -> None:
    if subprocess.call(command):
        sys.exit(f"{command[0]} failed, and says why above.")


def install_emulator(program: str, *packages: str) -> None:
    if shutil.which(program):
        return
    if not shutil.which("apt-get") or os.geteuid() != 0:
        sys.exit(f"{program} is missing; on Debian or Ubuntu: sudo apt install {' '.join(packages)}")
    run_command("apt-get", "update", "-qq")
    run_command("apt-get", "install", "-y", "-qq", "--no-install-recommends", *packages)


def fetch_cached(directory: Path, requirements: Sequence[str], fetch: Callable[[], None]) -> Path:
    """Call `fetch` to fill `directory`, unless an earlier run completed it for the same `requirements`."""
    stamp_path, text = directory / "fetched.txt", "\n".join(requirements)
    if not stamp_path.exists() or stamp_path.read_text() != text:
        shutil.rmtree(directory, ignore_errors=True)
        directory.parent.mkdir(parents=True, exist_ok=True)
        fetch()
        stamp_path.write_text(text)
    return directory


def install_conda_python(directory: Path, platform: str, *libraries: str) -> Path:
    requirements = [f"--platform={platform}", f"python={PYTHON}", *libraries]

    def create_environment() -> None:
        if not shutil.which("micromamba"):
            sys.exit("micromamba is missing; put it on the PATH, to fetch Python from conda-forge.")
        prefix_options = [f"--root-prefix={BUILD / 'conda'}", f"--prefix={directory}"]
        run_command(
            "micromamba",
            "create",
            "--quiet",
            "--yes",
            "--no-rc",
            "--channel=conda-forge",
            *prefix_options,
            *requirements,
        )

    return fetch_cached(directory, requirements, create_environment)


def install_core_dependencies(directory: Path, *tags: str) -> Path:
    requirements = tomllib.loads((CORE / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    pip_arguments = [f"--python-version={PYTHON}", *(f"--platform={tag}" for tag in tags), *requirements]
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", "--only-binary=:all:"]
    return fetch_cached(
        directory, pip_arguments, lambda: run_command(*pip, f"--target={directory}", *pip_arguments)
    )


class TargetPlatform(NamedTuple):
    """The command and environment variables that start another platform's Python with core importable."""

    python: Command
    variables: dict[str, str]


def prepare_windows(directory: Path) -> TargetPlatform:
    def to_wine_path(path: Path) -> str:
        return f"Z:{path}".replace("/", "\\")

    install_emulator("wine", "wine", "wine64")
    python = install_conda_python(directory / "python", "win-64")
    wheels = install_core_dependencies(directory / "wheels", "win_amd64")
    # Python's `platform` module queries WMI if available, and Wine 8 implements it incompatibly.
    (python / "DLLs" / "_wmi.pyd").unlink(missing_ok=True)
    variables = {
        "WINEPREFIX": str(directory / "wine"),
        "WINEDEBUG": "-all",
        # Use conda's Microsoft C runtime instead of Wine's, and disable the Mono and Gecko prompts.
        "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml=",
        "WINEPATH": to_wine_path(python / "Library" / "bin"),
        "PYTHONPATH": ";".join(map(to_wine_path, [CORE / "src", wheels])),
        "NUMBA_CACHE_DIR": to_wine_path(directory / "cache"),
    }
    return TargetPlatform(["wine", python / "python.exe"], variables)


def prepare_arm64(directory: Path) -> TargetPlatform:
    install_emulator("qemu-aarch64", "qemu-user")
    python = install_conda_python(
        directory / "python", "linux-aarch64", "sysroot_linux-aarch64>=2.28", "libstdcxx"
    )
    wheels = install_core_dependencies(
        directory / "wheels", "manylinux_2_28_aarch64", "manylinux2014_aarch64"
    )
    sysroot = python / "aarch64-conda-linux-gnu" / "sysroot"
    variables = {
        "PYTHONPATH": f"{CORE / 'src'}:{wheels}",
        "NUMBA_CACHE_DIR": str(directory / "cache"),
        "QEMU_LD_PREFIX": str(sysroot),
        "QEMU_SET_ENV": f"LD_LIBRARY_PATH={python / 'lib'}",
    }
    return TargetPlatform(["qemu-aarch64", python / "bin" / "python"], variables)


TARGET_PLATFORMS = {"windows": prepare_windows, "arm64": prepare_arm64}
DESCRIBE_SCRIPT = (
    "import numba, platform as p; "
    "print(p.system(), p.machine(), 'Python', p.python_version(), 'numba', numba.__version__)"
)


def check_reference_battle(target: TargetPlatform) -> bool:
    host_variables = {
        name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "NUMBA"))
    }

    def run_python(*args: str) -> bool:
        # Under Wine, Python starts only if its standard streams are pipes.
        result = subprocess.run(
            [*target.python, *args],
            cwd=ROOT,
            env=host_variables | target.variables,
            input=b"",
            capture_output=True,
        )
        print((result.stdout + result.stderr).decode(errors="replace"), end="", flush=True)
        return result.returncode == 0

    return run_python("-c", DESCRIBE_SCRIPT) and run_python("checks/reference_battle.py", "check")


def main(names: list[str]) -> None:
    if unknown := [name for name in names if name not in TARGET_PLATFORMS]:
        sys.exit(f"No platform is named {unknown[0]}; choose from {', '.join(TARGET_PLATFORMS)}.")
    failed = []
    for name in names or TARGET_PLATFORMS:
        print(f"{name}: fetching what is missing, then compiling; that takes some minutes.", flush=True)
        if not check_reference_battle(TARGET_PLATFORMS[name](BUILD / name)):
            failed.append(name)
    if failed:
        sys.exit(f"The pinned digest was not shown on {' or '.join(failed)}.")


if __name__ == "__main__":
    main(sys.argv[1:])
