import contextlib

import pytest

from navalsim_view.testing.multiplayer import MultiplayerHarness


@pytest.fixture
def harness(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with contextlib.closing(MultiplayerHarness()) as harness:
        yield harness
