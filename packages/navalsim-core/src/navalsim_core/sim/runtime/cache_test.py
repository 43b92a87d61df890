"""Compile cache recovery and invalidation, tested on the smallest entry point to keep compiles short."""

import sys

import pytest

from navalsim_core.sim.runtime import cache
from navalsim_core.testing.battles import run_subprocess

SCRIPT = """
    {preamble}
    from navalsim_core import polar_speed_kn
    from navalsim_core.sim.runtime.call_graph import UNITS
    from navalsim_core.sim.sailing.polar import sample_polar

    print(polar_speed_kn("brig", 90), sum(UNITS[sample_polar].dispatcher.stats.cache_hits.values()))
"""
CORRUPTIONS = {
    "emptied": lambda data: b"",
    "halved": lambda data: data[: len(data) // 2],
    "zeroed": lambda data: data[:200] + bytes(len(data[200:4296])) + data[4296:],
}


def run_entry_point(cache_directory, preamble=""):
    """Call the entry point in a subprocess after `preamble`. Return its result and whether the cache hit."""
    speed, hit_count = run_subprocess(
        SCRIPT.format(preamble=preamble), NUMBA_CACHE_DIR=str(cache_directory)
    ).split()
    return speed, hit_count == "1"


def test_corrupt_cache_is_recompiled_and_rewritten(tmp_path, sample):
    speed, _ = run_entry_point(tmp_path)
    for corruption in sample(["zeroed"], CORRUPTIONS):
        (file,) = tmp_path.rglob("*.nbc")
        file.write_bytes(CORRUPTIONS[corruption](file.read_bytes()))
        assert [run_entry_point(tmp_path), run_entry_point(tmp_path)] == [(speed, False), (speed, True)]


def test_runs_uncached_on_unwritable_directory_or_full_disk(tmp_path):
    (tmp_path / "file").touch()
    full_disk_preamble = (
        "import os; os.replace = lambda *_: (_ for _ in ()).throw(OSError(28, 'No space left on device'))"
    )
    speed, cached = run_entry_point(tmp_path / "file" / "cache")
    assert (cached, run_entry_point(tmp_path, full_disk_preamble)) == (False, (speed, False))


@pytest.mark.skipif(sys.platform != "linux", reason="the others have no XDG_CACHE_HOME")
def test_empty_xdg_cache_home_is_treated_as_unset(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_subprocess(SCRIPT.format(preamble=""), NUMBA_CACHE_DIR="", XDG_CACHE_HOME="", HOME=str(tmp_path))
    assert [path.parent for path in tmp_path.rglob("*.nbc")] == [tmp_path / ".cache" / "navalsim"]


def test_toolchain_hash_depends_on_numba_version(monkeypatch):
    original_hash = cache._hash_toolchain.__wrapped__()
    monkeypatch.setattr(cache.numba, "__version__", "0.0.1")
    assert cache._hash_toolchain.__wrapped__() != original_hash


def test_cache_paths_are_independent_of_process_and_import_order():
    script = """
        import {module}
        from navalsim_core.sim.runtime import cache, call_graph
        units = [unit for unit in call_graph.UNITS.values() if ".env." not in unit.name]
        print(*sorted(cache.get_cache_path(unit).name for unit in units))
    """
    first = run_subprocess(script.format(module="navalsim_core"), PYTHONHASHSEED="1")
    assert "update_captains-" in first
    assert run_subprocess(script.format(module="numba, navalsim_core.env"), PYTHONHASHSEED="2") == first
