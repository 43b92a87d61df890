import pytest

from navalsim_view.testing.xvfb import XvfbGameProcess


@pytest.fixture
def xvfb(tmp_path):
    process = XvfbGameProcess(tmp_path)
    yield process
    process.close()
