"""Wall time from starting Python to a `Battle`'s first step, against the last release.

It measures a copy of each tree with an empty compile cache, with a full one, and after editing every function
in one module of the captain. The release recompiles its whole captain after any such edit, so it is edited
once. Compilation is parallel, so run this on an idle machine.
"""

import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from _release import ROOT, Metrics, extract_release_script, print_comparison

SOURCE = "packages/navalsim-core/src"
EDITED_MODULES = ("gunnery.py", "tactics/plan_scoring.py")
WARM_RUN_COUNT = 5
FIRST_BATTLE = """
from navalsim_core import Battle, Setup
Battle(Setup.from_link("navalsim://battle?crown=frigate:player&cabal=frigate")).step()
"""


def measure_start_s(root: Path) -> float:
    variables = {"NUMBA_CACHE_DIR": str(root / "cache"), "PYTHONPATH": str(root / SOURCE)}
    start_s = time.perf_counter()
    subprocess.run([sys.executable, "-c", FIRST_BATTLE], env=os.environ | variables, check=True)
    return time.perf_counter() - start_s


def measure_cold_and_warm(root: Path) -> Metrics:
    cold_s = measure_start_s(root)
    return {"Cold": cold_s, "Warm": statistics.median(measure_start_s(root) for _ in range(WARM_RUN_COUNT))}


def measure_start_after_edit_s(root: Path, module: str) -> float:
    """Add a statement to every function in the captain's `module`. A comment would recompile nothing."""
    path = root / SOURCE / "navalsim_core" / "captain" / module
    source, edit_count = re.subn(r"(\) -> .+:\n)", r"\1    edited = True\n", path.read_text("utf-8"))
    assert edit_count, f"{path} has no function to edit"
    path.write_text(source, "utf-8")
    return measure_start_s(root)


if __name__ == "__main__":
    with extract_release_script("start.py") as release_script, tempfile.TemporaryDirectory() as directory:
        release_root, current_root = release_script.path.parents[1], Path(directory)
        for subdirectory in (SOURCE, "data"):
            shutil.copytree(
                ROOT / subdirectory, current_root / subdirectory, ignore=shutil.ignore_patterns("*.pyc")
            )
        baseline, current = measure_cold_and_warm(release_root), measure_cold_and_warm(current_root)
        release_edit_s = measure_start_after_edit_s(release_root, EDITED_MODULES[0])
        for module in EDITED_MODULES:
            baseline[f"After editing {module}"] = release_edit_s
            current[f"After editing {module}"] = measure_start_after_edit_s(current_root, module)
    print_comparison("Seconds to the first step", baseline, current)
