"""Applies the diffs in docs/add-a-rule.md to a copy of core, and checks that saved records still replay."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "add-a-rule.md").read_text("utf-8")
CORE = Path("packages/navalsim-core/src/navalsim_core")

REPLAY_SCRIPT = """
from pathlib import Path
from navalsim_core import Scene
for path in {paths!r}:
    assert Scene.load(path).first_difference_s() is None, path
"""


def apply_diff(root, diff):
    """Apply `diff` under `root`. Its first line names the file; the rest are context and changed lines."""
    header, *lines = diff.splitlines()
    path = root / header.removeprefix("+++ ").replace("CORE", CORE.as_posix())
    before = "".join(f"{line[1:]}\n" for line in lines if not line.startswith("+"))
    after = "".join(f"{line[1:]}\n" for line in lines if not line.startswith("-"))
    text = path.read_text("utf-8") if path.exists() else ""
    assert text.count(before) == 1, f"{header}: expected exactly one match of:\n{before}"
    path.write_text(text.replace(before, after), "utf-8")


@pytest.fixture(scope="module")
def patched_root(tmp_path_factory):
    root = tmp_path_factory.mktemp("patched")
    for directory in (CORE, "data"):
        shutil.copytree(ROOT / directory, root / directory, ignore=shutil.ignore_patterns("__pycache__"))
    diffs = re.findall(r"```diff\n(.*?)```", PAGE, re.DOTALL)
    assert len(diffs) >= 5
    for diff in diffs:
        apply_diff(root, diff)
    return root


def run_python(root, *arguments, **variables):
    variables |= {"PYTHONPATH": str(root / CORE.parent), "NUMBA_CACHE_DIR": str(root / "cache")}
    result = subprocess.run(
        [sys.executable, *arguments], cwd=root, env=os.environ | variables, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr


def test_new_rule_passes_its_test_and_released_records_replay(patched_root):
    records = ROOT / "checks" / "released" / "0.1" / "records"
    paths = [
        *records.glob("*.format-2.json"),
        *records.glob("players*.json"),
        ROOT / "checks/reference_battle.json",
    ]
    run_python(patched_root, "-c", REPLAY_SCRIPT.format(paths=[str(path) for path in paths]))
    (test_path,) = re.findall(r"\+\+\+ CORE/(\S+_test.py)", PAGE)
    run_python(patched_root, "-m", "pytest", str(CORE / test_path))
