"""Parallel compilation, tested in subprocesses on a module of three trivial units to keep compiles short."""

import os
import signal
import subprocess
import sys
import textwrap
import time

import pytest

from navalsim_core.sim.runtime.cache import try_lock

MODULE = """
import os, sys, time
from pathlib import Path
from numba.core import event
from navalsim_core.sim.runtime.jit import compilation_unit, entry_point, jit

IS_WORKER = sys.argv[0].endswith("worker.py")

@jit
def increment(value):
    return value + 1

@compilation_unit
def double(value: int) -> int:
    return 2 * value

@compilation_unit
def split(value: int) -> tuple[int, float]:
    return value, 0.5

@entry_point
def calculate(value: int) -> float:
    whole, fraction = split(double(increment(increment(value))))
    return whole + fraction

def log(line):
    with open("log", "a") as file:
        file.write(line + "\\n")

class CompileLogger(event.Listener):
    def on_start(self, event):
        if (name := event.data["dispatcher"].py_func.__name__) != "increment":
            log(f"{'worker' if IS_WORKER else 'caller'} {name}")
        if IS_WORKER and "STALL_WORKER" in os.environ:
            time.sleep(300)
        should_wait = "AWAIT_WORKER" in os.environ and not IS_WORKER
        while should_wait and "worker split" not in Path("log").read_text():
            time.sleep(0.05)

    def on_end(self, event):
        pass

event.register("numba:compile", CompileLogger())
sys.addaudithook(lambda name, args: name == "subprocess.Popen" and "-m" in args[1] and log("spawn"))
"""
IN_CALLER = ["caller calculate", "caller double", "caller split"]
IN_PARALLEL = ["caller calculate", "spawn", "worker double", "worker split"]
CALL = "print(example.calculate(3), flush=True)"


class Sandbox:
    """A directory with the example module, an empty cache, and a log of compiles and worker starts."""

    def __init__(self, directory):
        self.directory, self.processes = directory, []
        (directory / "example.py").write_text(MODULE)
        (directory / "log").touch()

    def start(self, script=CALL, **variables):
        """Run `script` as a file with no `__main__` guard, on two cores unless `variables` override that."""
        path = self.directory / f"script_{len(self.processes)}.py"
        path.write_text(f"import example\n{textwrap.dedent(script)}")
        defaults = {"NUMBA_CACHE_DIR": "cache", "NUMBA_DISABLE_JIT": "0", "PYTHON_CPU_COUNT": "2"}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        environment = os.environ | defaults | variables
        self.processes.append(
            subprocess.Popen([sys.executable, path], cwd=self.directory, env=environment, **pipes)
        )
        return self.processes[-1]

    def run(self, script=CALL, **variables):
        return self.start(script, **variables).communicate(timeout=300)[0].strip()

    def read_log(self):
        return sorted((self.directory / "log").read_text().splitlines())


@pytest.fixture
def sandbox(tmp_path):
    sandbox = Sandbox(tmp_path)
    yield sandbox
    for process in sandbox.processes:
        with process:
            process.kill()


def wait_until(condition):
    deadline = time.monotonic() + 200
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_unlocked(path):
    with try_lock(path) as is_available:
        return is_available


def test_first_call_compiles_in_parallel_and_warm_start_runs_no_worker(sandbox):
    assert (sandbox.run(AWAIT_WORKER="1"), sandbox.read_log()) == ("10.5", IN_PARALLEL)
    assert (sandbox.run(), sandbox.read_log()) == ("10.5", IN_PARALLEL)


@pytest.mark.skipif(sys.platform != "linux", reason="fork is only safe on Linux")
def test_thread_of_forked_daemonic_process_compiles_in_parallel(sandbox):
    script = f"""
        import multiprocessing, threading
        thread = threading.Thread(target=lambda: {CALL})
        process = multiprocessing.get_context("fork").Process(target=thread.start, daemon=True)
        process.start()
        process.join()
    """
    assert (sandbox.run(script, AWAIT_WORKER="1"), sandbox.read_log()) == ("10.5", IN_PARALLEL)


def test_progress_increases_on_calling_thread(sandbox):
    script = """
        import threading
        from navalsim_core.sim.runtime.jit import load_entry_points
        load_entry_points([example.calculate], lambda value: print(threading.current_thread().name, value))
    """
    thread_names, values = zip(*map(str.split, sandbox.run(script).splitlines()), strict=True)
    fractions = [0, *map(float, values), 1]
    assert (set(thread_names), fractions) == ({"MainThread"}, sorted(set(fractions)))
    assert len(values) >= 2


def test_simultaneous_cold_starts_compile_each_unit_once(sandbox):
    processes = [sandbox.start() for _ in range(3)]
    assert [process.communicate(timeout=300)[0] for process in processes] == ["10.5\n"] * 3
    compiled_names = [line.split()[1] for line in sandbox.read_log() if line != "spawn"]
    assert sorted(compiled_names) == ["calculate", "double", "split"]


@pytest.mark.parametrize(
    ("preamble", "variables", "spawns"),
    [
        pytest.param("", {"PYTHON_CPU_COUNT": "1"}, [], id="one core"),
        pytest.param("", {"NUMBA_CACHE_DIR": "log/cache"}, [], id="unwritable cache"),
        pytest.param("import sys; sys.frozen = True", {}, [], id="frozen application"),
        pytest.param("import sys; sys.executable = './missing'", {}, ["spawn"], id="failed worker start"),
    ],
)
def test_caller_compiles_everything_without_workers(sandbox, preamble, variables, spawns):
    assert (sandbox.run(f"{preamble}\n{CALL}", **variables), sandbox.read_log()) == (
        "10.5",
        IN_CALLER + spawns,
    )


def test_caller_compiles_unit_of_stalled_worker_after_timeout(sandbox):
    script = f"""
        import pathlib, time
        from navalsim_core.sim.runtime import jit, scheduler
        def wait_for_worker(_):
            while "worker" not in pathlib.Path("log").read_text():
                time.sleep(0.05)
        scheduler.LOCK_TIMEOUT_S = 0.2
        jit.load_entry_points([example.calculate], wait_for_worker)
        {CALL}
    """
    assert sandbox.run(script, STALL_WORKER="1") == "10.5"
    assert [line for line in sandbox.read_log() if line.startswith("caller")] == IN_CALLER


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send SIGINT to one process")
@pytest.mark.parametrize("signal_name", ["SIGINT", "SIGKILL"])
def test_worker_exits_when_caller_is_interrupted_or_killed(sandbox, signal_name):
    script = f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n{CALL}"
    process = sandbox.start(script, STALL_WORKER="1", AWAIT_WORKER="1")
    wait_until(lambda: "worker double" in sandbox.read_log())
    (lock_path,) = sandbox.directory.glob("cache/double-*.lock")
    assert not is_unlocked(lock_path)
    process.send_signal(signal.Signals[signal_name])
    assert process.wait(timeout=200) == -signal.Signals[signal_name]
    wait_until(lambda: is_unlocked(lock_path))
