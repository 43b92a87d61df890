"""Checks that the versions which an installer resolves have wheels on each platform: `nox -s wheels`.

An installer picks the newest allowed version, and compiles it rather than use an older wheel. This script
therefore resolves first and then looks for wheels. It needs uv and a package index.
"""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
MIN_MACOS_VERSION = "14.0"
PYTHONS = ("3.14", "3.15")

PLATFORMS: dict[str, set[str]] = {
    "x86_64-pc-windows-msvc": set(),
    "x86_64-manylinux_2_28": set(),
    "aarch64-apple-darwin": set(),
    "aarch64-manylinux_2_28": {"glcontext", "moderngl"},
    "aarch64-pc-windows-msvc": {"glcontext", "glfw", "llvmlite", "moderngl", "numba"},
}
"""For each platform, the packages that the README lists as having no wheel."""


def find_packages_without_wheels(platform: str, python: str) -> set[str]:
    """Return the dependencies of all four packages, with extras, that have no wheel for `platform` and
    `python`.
    """
    packages = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    target = [f"--python-platform={platform}", f"--python-version={python}"]
    resolved = subprocess.run(
        ["uv", "pip", "compile", "-", "--quiet", "--format=pylock.toml", *target],
        input="\n".join(f"-e packages/{package}" for package in packages),
        cwd=ROOT,
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": MIN_MACOS_VERSION},
        stdout=subprocess.PIPE,
        text=True,
    )
    if resolved.returncode:
        sys.exit(f"Nothing resolves for Python {python} on {platform}; uv says why above.")
    locked = tomllib.loads(resolved.stdout)["packages"]
    return {package["name"] for package in locked if "directory" not in package and not package.get("wheels")}


def main() -> None:
    failed = False
    for platform, expected in PLATFORMS.items():
        for python in PYTHONS:
            missing = find_packages_without_wheels(platform, python)
            names = [name if name in expected else f"{name} (unexpected)" for name in sorted(missing)]
            print(f"{platform:24} {python}", f"no wheel: {', '.join(names)}" if names else "all wheels")
            failed |= not missing <= expected
    if failed:
        sys.exit("Cap each unexpected package on that platform, or name it here and in the README's limits.")


if __name__ == "__main__":
    main()
