import os
import stat
import sys

import pytest

from navalsim_view.storage.directories import get_home_directory
from navalsim_view.storage.seat_tokens import delete_token, load_tokens, save_token

ADDRESS = "ws://127.0.0.1:1805"


@pytest.fixture(autouse=True)
def home_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("NAVALSIM_HOME", str(tmp_path / "home"))
    assert get_home_directory() == tmp_path / "home"


def list_files():
    return [*get_home_directory().glob("seats/*")]


def test_tokens_load_only_for_the_server_that_issued_them():
    assert load_tokens(ADDRESS) == []
    for address, token in [(ADDRESS, "first"), (ADDRESS, "second"), ("ws://127.0.0.1:9", "other")]:
        save_token(address, token)
    assert sorted(load_tokens(ADDRESS)) == ["first", "second"]
    delete_token(ADDRESS, "first")
    assert load_tokens(ADDRESS) == ["second"]


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX permissions")
def test_token_file_is_private_to_its_user():
    save_token(ADDRESS, "secret")
    (path,) = list_files()
    assert [stat.S_IMODE(entry.stat().st_mode) for entry in (path, path.parent)] == [0o600, 0o700]


def test_expired_file_is_deleted_and_corrupt_file_is_ignored():
    save_token(ADDRESS, "expired")
    os.utime(*list_files(), (0, 0))
    assert (load_tokens(ADDRESS), list_files()) == ([], [])
    save_token(ADDRESS, "corrupt")
    list_files()[0].write_bytes(b"\xff")
    assert load_tokens(ADDRESS) == []
