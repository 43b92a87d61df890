"""The on-disk compile cache: one file per compilation unit. Any cache error falls back to recompiling."""

import contextlib
import functools
import hashlib
import os
import pickle
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from numba.misc.appdirs import user_cache_dir

from navalsim_core.sim.runtime.call_graph import CompilationUnit

if sys.platform == "win32":
    import msvcrt

    def _set_lock(descriptor: int, is_locked: bool) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK if is_locked else msvcrt.LK_UNLCK, 1)

else:
    import fcntl

    def _set_lock(descriptor: int, is_locked: bool) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB if is_locked else fcntl.LOCK_UN)


@functools.cache
def get_cache_directory() -> Path:
    # `user_cache_dir` is absolute, unless XDG_CACHE_HOME is empty, which must count as unset.
    default_path = Path("~/.cache", user_cache_dir("navalsim", appauthor=False))
    return Path(numba.config.CACHE_DIR or default_path.expanduser()).absolute()


@functools.cache
def get_cache_path(unit: CompilationUnit) -> Path:
    key = hashlib.sha256(unit.fingerprint.encode() + _hash_toolchain()).hexdigest()[:24]
    return get_cache_directory() / f"{unit.function.__name__}-{key}.nbc"


def is_cached(unit: CompilationUnit) -> bool:
    return os.access(get_cache_path(unit), os.R_OK)


@functools.cache
def _hash_toolchain() -> bytes:
    """Hash what determines machine code besides the fingerprint: versions, target and compile options."""
    target = cpu_target.target_context.codegen().magic_tuple()
    settings = (sys.version, numba.__version__, target, int(numba.config.OPT), numba.config.BOUNDSCHECK)
    sources = [
        Path(__file__).with_name(name).read_bytes() for name in ("cache.py", "linking.py", "pipeline.py")
    ]
    return hashlib.sha256(repr((settings, sources)).encode()).digest()


@contextlib.contextmanager
def try_lock(path: Path) -> Iterator[bool]:
    """Lock `path` without blocking, and yield False if another process or thread holds the lock.

    The operating system releases the lock of a process that dies. If the directory is not writable, or its
    file system has no locks, this yields True: the only risk is duplicate compilation.
    """
    with contextlib.ExitStack() as stack:
        is_available = True
        with contextlib.suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            descriptor = stack.enter_context(path.open("ab")).fileno()
            try:
                _set_lock(descriptor, True)
                stack.callback(_set_lock, descriptor, False)  # closing would not unlock it after a fork
            except BlockingIOError, PermissionError:
                is_available = False
        yield is_available


class UnitCache(NullCache):  # type: ignore[misc]
    """Replaces numba's cache, which misses edits to callees and would execute a corrupt file."""

    def __init__(self, unit: CompilationUnit) -> None:
        self._path = get_cache_path(unit)

    def load_overload(self, _signature: Any, target_context: Any) -> Any:
        try:
            payload = pickle.loads(zlib.decompress(self._path.read_bytes()))
        except OSError, zlib.error:  # missing, or corrupt according to zlib's checksum
            return None
        rtsys.initialize(target_context)  # the wrapper's error path calls numba's runtime
        return CompileResult._rebuild(target_context, *payload)

    def save_overload(self, _signature: Any, result: Any) -> None:
        with contextlib.suppress(OSError):  # the disk is full, or the directory is not writable
            temporary_path = self._path.with_suffix(".tmp")
            temporary_path.write_bytes(zlib.compress(dumps(result._reduce()), level=1))
            temporary_path.replace(self._path)
