import errno
import os

import pytest

from navalsim_core import NavalsimError, write_atomically


def write_file(path, text, error=None):
    with write_atomically(path) as temp_path:
        temp_path.write_text(text)
        if error:
            raise error


@pytest.fixture
def existing_path(tmp_path):
    path = tmp_path / "fight.json"
    path.write_text("old")
    return path


def test_write_replaces_file_and_preserves_permissions(existing_path):
    existing_path.chmod(0o640)
    mode = existing_path.stat().st_mode
    write_file(existing_path, "new")
    assert (
        existing_path.read_text(),
        existing_path.stat().st_mode,
        list(existing_path.parent.iterdir()),
    ) == ("new", mode, [existing_path])


@pytest.mark.parametrize(
    ("error", "expected_type"),
    [
        (KeyboardInterrupt(), KeyboardInterrupt),
        (OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)), NavalsimError),
    ],
)
def test_interrupt_or_full_disk_leaves_directory_unchanged(existing_path, error, expected_type):
    for path in (existing_path, existing_path.with_name("new.json")):
        with pytest.raises(expected_type):
            write_file(path, "half", error=error)
    assert (existing_path.read_text(), list(existing_path.parent.iterdir())) == ("old", [existing_path])


def test_write_follows_symbolic_link(existing_path):
    link = existing_path.with_name("latest.json")
    link.symlink_to(existing_path)
    write_file(link, "new")
    assert (link.is_symlink(), existing_path.read_text()) == (True, "new")


@pytest.mark.parametrize(
    ("name", "message"), [("missing/fight.json", "cannot be written"), (".", "is a directory")]
)
def test_unwritable_path_is_rejected_on_entry(tmp_path, name, message):
    with pytest.raises(NavalsimError, match=message), write_atomically(tmp_path / name):
        pytest.fail("the block ran")


def test_temporary_file_has_directory_and_extension_of_target(existing_path):
    with write_atomically(existing_path) as temp_path:
        temp_path.write_text("new")
        assert (temp_path.parent, temp_path.suffix) == (existing_path.parent.resolve(), existing_path.suffix)


def test_read_only_file_is_rejected_on_entry(existing_path):
    existing_path.chmod(0o444)
    with pytest.raises(NavalsimError, match="is read-only"), write_atomically(existing_path):
        pytest.fail("the block ran")
    assert existing_path.read_text() == "old"


def test_locked_target_keeps_new_content_in_fallback_file(existing_path, monkeypatch):
    def raise_permission_error(*_):
        raise PermissionError(errno.EACCES, "Access is denied")

    monkeypatch.setattr(type(existing_path), "replace", raise_permission_error)
    for text in ("new", "newer"):
        with pytest.raises(NavalsimError, match=r"the new one is .*fight-new"):
            write_file(existing_path, text)
    assert sorted(path.read_text() for path in existing_path.parent.iterdir()) == ["new", "newer", "old"]
