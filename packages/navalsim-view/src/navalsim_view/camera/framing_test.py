import numpy as np
import pytest

from navalsim_view.camera.framing import remap_clamped


@pytest.mark.parametrize("x", [-1, 55, 70.3, 110, 1e9])
def test_remap_clamped_matches_numpy_interp(x):
    assert remap_clamped(x, (55, 110), (1, 0.2)) == pytest.approx(np.interp(x, (55, 110), (1, 0.2)))
