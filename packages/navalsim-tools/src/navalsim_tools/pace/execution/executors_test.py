"""Results are identical on every executor, even if a worker dies."""

import concurrent.futures.process
import multiprocessing
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from functools import partial
from types import SimpleNamespace

import psutil
import pytest

from navalsim_core import NavalsimError, load_rules
from navalsim_tools import json_files
from navalsim_tools.pace.execution import executors
from navalsim_tools.pace.matches.run_plan import RunPlan
from navalsim_tools.pace.results.report import Report
from navalsim_tools.testing.pace import EXAMPLE_CAPTAIN, QUICK_OPTIONS, make_guess, run_pace, write_data

PLAN = RunPlan(["close"], [("frigate", "cutter")], seeds=40, first_seed=0)


def run_report(factory, on_first_batch=lambda: None):
    """Return the report's JSON. `on_first_batch` is called once, when the first results arrive."""
    calls = [on_first_batch]
    with executors.WorkerPool(factory) as workers:
        results = workers.run_matches(
            load_rules(), PLAN.list_matches(load_rules()), lambda _: calls and calls.pop()()
        )
    return json_files.serialize_file(Report.from_results(PLAN, load_rules(), results, []))


@pytest.fixture(scope="module")
def serial_report():
    return run_report(partial(executors.open_local, 1))


def wait_until(predicate, timeout_s=300):
    deadline = time.monotonic() + timeout_s
    while not predicate():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_report_is_identical_with_two_jobs_and_killed_worker(serial_report):
    existing_children = set(multiprocessing.active_children())

    def kill_worker():
        (set(multiprocessing.active_children()) - existing_children).pop().kill()

    assert run_report(partial(executors.open_local, 2), kill_worker) == serial_report


@pytest.fixture
def empty_cluster():
    """A real scheduler with no workers, on loopback."""
    distributed = pytest.importorskip("distributed")
    options = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "scheduler_kwargs": {"dashboard": False},
    }
    with distributed.LocalCluster(
        n_workers=0, processes=False, threads_per_worker=1, protocol="tcp", **options
    ) as dask:
        yield dask


@pytest.fixture
def cluster(empty_cluster, tmp_path):
    """The scheduler's address and two worker processes."""
    dask = empty_cluster
    with ExitStack() as stack:
        command = [
            sys.executable,
            "-m",
            "distributed.cli.dask_worker",
            dask.scheduler_address,
            "--nthreads=1",
        ]
        command += ["--host=127.0.0.1", "--dashboard-address=127.0.0.1:0", "--no-nanny", "--no-dashboard"]
        workers = [stack.enter_context(subprocess.Popen(command, cwd=tmp_path)) for _ in range(2)]
        for worker in workers:
            stack.callback(worker.kill)
        wait_until(lambda: len(dask.scheduler.workers) == 2)
        yield dask.scheduler_address, workers


def test_report_is_identical_on_cluster_with_killed_worker(serial_report, cluster, tmp_path):
    address, workers = cluster
    assert run_report(partial(executors.open_cluster, address), workers[0].kill) == serial_report

    run_pace("run", *QUICK_OPTIONS, "--json", tmp_path / "local.json")
    run_pace("run", *QUICK_OPTIONS[:-2], "--scheduler", address, "--json", tmp_path / "cluster.json")
    assert (tmp_path / "cluster.json").read_bytes() == (tmp_path / "local.json").read_bytes()

    sweep = ("sweep", "reload_s", "--steps", 2, *QUICK_OPTIONS[:-2])
    data_directory = write_data(tmp_path / "trial", "levers.json", time_scales={"reload": make_guess(0.1)})
    ladder = ("ladder", f"{EXAMPLE_CAPTAIN}:captain", "easy", *QUICK_OPTIONS[:-2])
    for arguments in (sweep, ladder, ("compare", tmp_path / "local.json", data_directory)):
        remote, local = run_pace(*arguments, "--scheduler", address), run_pace(*arguments, "--jobs", 1)
        assert (remote.exit_code, remote.stdout) == (0, local.stdout)


def test_cluster_without_workers_is_reported_at_start_and_after_losing_them(empty_cluster, capsys):
    notice = f"no workers; waiting. Start one with `dask worker {empty_cluster.scheduler_address}`"
    with executors.open_cluster(empty_cluster.scheduler_address) as executor:
        future = executor.submit(time.sleep, 2 * executors._POLL_INTERVAL_S)
        wait_until(lambda: notice in capsys.readouterr().err)
        empty_cluster.scale(1)
        future.result()
        empty_cluster.scale(0)
        wait_until(lambda: notice in capsys.readouterr().err)


def test_worker_with_another_release_is_rejected(empty_cluster):
    empty_cluster.scale(1)
    with executors.open_cluster(empty_cluster.scheduler_address) as executor:
        future = executor.submit(executors._check_and_run_batch, "9.9", "{}", "launch", [])
        with pytest.raises(NavalsimError, match=r"install 9\.9 on every worker"):
            future.result()


def test_jobs_are_clamped_to_windows_limit(monkeypatch):
    for module in (executors, concurrent.futures.process):
        monkeypatch.setattr(module, "sys", SimpleNamespace(platform="win32"))
    with executors.open_local(64) as executor:
        assert executor._max_workers == 61


def is_running_worker(process):
    """Return True if `process` is a worker that has loaded the compiled simulation."""
    return "spawn_main" in " ".join(process.cmdline()) and any(
        "llvm" in mapping.path for mapping in process.memory_maps()
    )


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.skipif(sys.platform != "linux", reason="sends POSIX signals, and reads memory maps")
@pytest.mark.parametrize(
    ("signal_name", "exit_code", "message"),
    [("SIGINT", 130, "Interrupted.\n"), ("SIGTERM", 143, ""), ("SIGKILL", -9, None)],
)
def test_signal_stops_all_workers_and_preserves_existing_report(tmp_path, signal_name, exit_code, message):
    (tmp_path / "report.json").write_text("earlier")
    command = [sys.executable, "-c", "from navalsim_tools.pace.cli import main; main()", "run", "--seeds=500"]
    command += ["--jobs=2", "--json=report.json", "--html=page.html"]
    restore_sigint = partial(signal.signal, signal.SIGINT, signal.default_int_handler)
    with psutil.Popen(
        command, cwd=tmp_path, stderr=subprocess.PIPE, text=True, preexec_fn=restore_sigint
    ) as process:
        wait_until(lambda: sum(map(is_running_worker, process.children())) == 2)
        children = process.children()
        process.send_signal(signal.Signals[signal_name])
        try:
            wait_until(lambda: all(map(has_ended, children)), timeout_s=120)
        finally:
            for child in children:
                with suppress(psutil.NoSuchProcess):
                    child.kill()
        stderr = process.communicate(timeout=300)[1]
    assert process.returncode == exit_code
    assert message in (None, stderr)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"report.json": "earlier"}


def test_sigint_is_deferred_until_context_exit():
    reached, handler = [], signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt), executors._defer_interrupt():
            reached.append(signal.raise_signal(signal.SIGINT))
    finally:
        signal.signal(signal.SIGINT, handler)
    assert reached
