import math

import pytest

from navalsim_core.sim.gunnery.hit_probability import estimate_centred_cdf, estimate_normal_mass


@pytest.mark.parametrize("sigmas", [0, 0.1, 0.5, 1, 1.5, 2, 3, 10])
def test_approximations_are_near_the_error_function(sigmas):
    expected = math.erf(sigmas / math.sqrt(2))
    assert estimate_normal_mass(4 * sigmas, 4) == pytest.approx(expected, abs=0.11)
    assert 2 * estimate_centred_cdf(4 * sigmas, 4) == pytest.approx(expected, abs=0.05)
