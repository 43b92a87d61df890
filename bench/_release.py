"""The benchmarks' baseline: the last release's own scripts, run from this repository's history."""

import os
import re
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from rich.console import Console
from rich.table import Table

ROOT = Path(__file__).parents[1]
RELEASE, RELEASE_COMMIT = "0.2", "0be6126"

Metrics = dict[str, float]


class Script(NamedTuple):
    """A benchmark script, and the environment variables that make it import its own tree's packages."""

    path: Path
    environment: dict[str, str]

    def start(self, *arguments: str) -> subprocess.Popen[str]:
        """Start the script with pipes for stdin and stdout."""
        command, pipe = [sys.executable, str(self.path), *arguments], subprocess.PIPE
        return subprocess.Popen(command, env=self.environment, stdin=pipe, stdout=pipe, text=True)

    def run(self, *arguments: str) -> str:
        """Run the script to completion and return its stdout."""
        command = [sys.executable, str(self.path), *arguments]
        return subprocess.check_output(command, env=self.environment, text=True)


def locate_script(name: str, root: Path = ROOT, **variables: str) -> Script:
    """Return the script bench/`name` of the tree at `root`, with the extra environment `variables`."""
    python_path = os.pathsep.join(map(str, root.glob("packages/*/src")))
    return Script(root / "bench" / name, os.environ | variables | {"PYTHONPATH": python_path})


@contextmanager
def extract_release_script(name: str) -> Iterator[Script]:
    """Yield the release's bench/`name`, in a temporary copy of its commit with a compile cache of its own."""
    archive = subprocess.check_output(["git", "archive", RELEASE_COMMIT], cwd=ROOT)
    # The release's scripts also read the history, for their own baseline.
    git_directory = subprocess.check_output(["git", "rev-parse", "--absolute-git-dir"], cwd=ROOT, text=True)
    with tempfile.TemporaryDirectory() as directory, tarfile.open(fileobj=BytesIO(archive)) as tar:
        tar.extractall(directory)
        cache_directory = str(Path(directory, "cache"))
        yield locate_script(
            name, Path(directory), GIT_DIR=git_directory.strip(), NUMBA_CACHE_DIR=cache_directory
        )


def parse_metrics(output: str, patterns: Mapping[str, str]) -> Metrics:
    """Return the number in `output` at the `#` of each regular expression in `patterns`, by metric name."""
    metrics = {}
    for name, pattern in patterns.items():
        if not (match := re.search(pattern.replace("#", r"(\d[\d,]*(?:\.\d+)?)"), output)):
            sys.exit(f"the release's output has no match for {pattern!r}:\n{output}")
        metrics[name] = float(match[1].replace(",", ""))
    return metrics


def print_comparison(title: str, baseline: Metrics, current: Metrics) -> None:
    """Print a table of each metric's `baseline` value, `current` value and their ratio."""
    table = Table("", f"Release {RELEASE}", "Current", "Ratio", title=title)
    for name, value in current.items():
        table.add_row(name, f"{baseline[name]:.4g}", f"{value:.4g}", f"{value / baseline[name]:.2f}")
    Console().print(table)
