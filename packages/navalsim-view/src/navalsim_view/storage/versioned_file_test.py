import errno
import json
import os
import random
import select
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from attrs import define
from filelock import FileLock

from navalsim_core import NavalsimError
from navalsim_view.storage import versioned_file
from navalsim_view.storage.versioned_file import VersionedFile


@define
class Counter:
    count: int = 0
    padding: str = ""


def increment(counter):
    return Counter(counter.count + 1 if counter else 1, "x" * 50_000)


@pytest.fixture
def notices():
    return []


@pytest.fixture
def file(tmp_path, notices):
    file = VersionedFile(tmp_path / "new" / "counter.json", Counter, on_notice=notices.append)
    file.update(increment)
    return file


def test_missing_file_loads_as_none_and_creates_nothing(tmp_path):
    assert VersionedFile(tmp_path / "new" / "counter.json", Counter).load() is None
    assert not list(tmp_path.iterdir())


def test_older_format_is_migrated(file):
    assert json.loads(file.path.read_text())["format"] == 1
    migrated = VersionedFile(file.path, Counter, [lambda data: data | {"count": data["count"] * 10}])
    migrated.update(increment)
    assert (migrated.load().count, json.loads(file.path.read_text())["format"]) == (11, 2)


@pytest.mark.parametrize(
    "content", [b"", b"\0" * 99, b'{"format": 1, "cou', b'{"format": 1, "count": "7"}', b"[]"]
)
def test_damaged_file_is_renamed_and_restored_from_backup(file, notices, content):
    for number in (1, 2):
        file.path.write_bytes(content)
        assert file.load().count == 1
        damaged_path = file.path.with_name(f"counter.damaged-{number}.json")
        assert damaged_path.read_bytes() == content
        assert str(damaged_path) in notices.pop()
    assert (file.path.read_bytes(), notices) == (file.backup_path.read_bytes(), [])


def test_damaged_backup_is_also_kept(file, notices):
    file.path.write_text("first")
    file.backup_path.write_text("second")
    assert (file.load(), len(notices)) == (None, 2)
    assert {path.read_text() for path in file.path.parent.glob("*.damaged-1.json")} == {"first", "second"}


def test_newer_format_is_neither_renamed_nor_overwritten(file):
    file.path.write_text(content := '{"format": 2, "total": 5}')
    for operation in (file.load, lambda: file.update(increment)):
        with pytest.raises(NavalsimError, match="upgrade navalsim"):
            operation()
    assert file.path.read_text() == content


def test_full_disk_keeps_previous_content(file, monkeypatch):
    def write_partially(path, text, encoding):
        path.write_bytes(text[:10].encode())
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(Path, "write_text", write_partially)
    with pytest.raises(NavalsimError, match="No space left"):
        file.update(increment)
    assert file.load().count == 1


def test_lock_held_by_another_copy_times_out(file, monkeypatch):
    monkeypatch.setattr(versioned_file, "_LOCK_TIMEOUT_S", 0.01)
    with (
        FileLock(file.path.with_name(".counter.json.lock")),
        pytest.raises(NavalsimError, match="another copy"),
    ):
        file.update(increment)


def start_writer(file):
    """Fork a child that increments `file` forever. Return its PID, and a pipe with one byte per update."""
    read_descriptor, write_descriptor = os.pipe()
    if not (pid := os.fork()):
        try:
            while True:
                file.update(increment)
                os.write(write_descriptor, b".")
        finally:
            os._exit(1)
    os.close(write_descriptor)
    return pid, os.fdopen(read_descriptor, "rb", buffering=0)


def kill_writers(path, kill_count):
    """Kill pairs of concurrent writers at random times, and check that no completed update is lost."""
    rng, notices, previous_count = random.Random(1), [], 0
    file = VersionedFile(Path(path), Counter, on_notice=notices.append)
    versioned_file._LOCK_TIMEOUT_S = 60
    for _ in range(kill_count // 2):
        writers = [start_writer(file) for _ in range(2)]
        select.select([pipe for _, pipe in writers], [], [], 60)
        completed_count = 0
        for pid, pipe in writers:
            time.sleep(rng.uniform(0, 0.02))
            os.kill(pid, signal.SIGKILL)
            assert os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == -signal.SIGKILL
            with pipe:
                completed_count += len(pipe.read())
        count, backup_count = (
            json.loads(path.read_text())["count"] for path in (file.path, file.backup_path)
        )
        assert 0 <= count - previous_count - completed_count <= len(writers)
        assert previous_count < backup_count <= count
        assert (file.load().count, notices) == (count, [])
        previous_count = count


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_kill_while_saving_loses_no_update(tmp_path, sample):
    """It runs in a new interpreter, because forking is unsafe once other tests have started threads."""
    call = f"kill_writers({str(tmp_path / 'counter.json')!r}, {sample(10, 200)})"
    code = f"from navalsim_view.storage.versioned_file_test import kill_writers; {call}"
    subprocess.run([sys.executable, "-c", code], check=True, timeout=300)
