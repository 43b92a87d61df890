"""Public entry points normalize valid arguments, and raise `NavalsimError` for invalid ones."""

import io

import numpy as np
import pytest

from navalsim_core import (
    GUN_ORDERS,
    SIGNALS,
    Battle,
    GunOrder,
    Helm,
    Modifier,
    NavalsimError,
    Scene,
    Setup,
    ShipSetup,
    Signal,
    load_rules,
    polar_speed_kn,
    write_atomically,
)


@pytest.mark.parametrize(
    "format_name",
    [lambda name: name.replace("-", " ").title(), lambda name: name.replace("-", "_").upper()],
    ids=["as on screen", "as a constant"],
)
def test_names_ignore_case_and_word_separators(format_name):
    assert tuple(GunOrder("port", format_name(name)).order for name in GUN_ORDERS) == GUN_ORDERS
    assert tuple(Signal(format_name(name)).name for name in SIGNALS) == SIGNALS
    for key in load_rules().classes:
        linked_ship = Setup.from_link(f"navalsim://battle?crown={format_name(key)}&cabal=brig").ships[0]
        assert linked_ship == ShipSetup(format_name(key), "crown") == ShipSetup(key, "crown")


def test_zero_dimensional_array_is_accepted_as_number():
    assert Helm(np.where(True, 0.5, -0.5)) == Helm(0.5)
    assert Setup([], seed=np.array(7)).seed == 7


@pytest.mark.parametrize(
    "invalid_path", [None, "", "a\0b", 3, io.StringIO()], ids=lambda value: type(value).__name__
)
def test_invalid_path_is_rejected(invalid_path):
    with pytest.raises(NavalsimError, match="must be a path"), write_atomically(invalid_path):
        pass
    for function in (Scene.load, Scene(setup=Setup([]), duration_s=1).save):
        with pytest.raises(NavalsimError, match="must be a path"):
            function(invalid_path)


@pytest.mark.parametrize(
    ("invalid_call", "message"),
    [
        (lambda: load_rules(""), "must be a path"),
        (lambda: Setup([], seed=10**5000), "seed must be"),
        (lambda: Battle(Setup([])).run(), "seconds, or until_decided=True"),
        (lambda: Battle(Setup([])).run(1, until_decided="no"), "true or false"),
        (lambda: Modifier("reload_s", source=None), "must be text"),
        (lambda: Modifier("wind_kn"), "change it in world.json"),
        (lambda: Modifier("zzz"), "unknown stat"),
        (lambda: polar_speed_kn("brig", [1j]), "finite numbers"),
        (lambda: polar_speed_kn("brig", "90"), "finite numbers"),
    ],
)
def test_invalid_argument_raises_short_message(invalid_call, message):
    with pytest.raises(NavalsimError, match=message) as caught:
        invalid_call()
    assert len(str(caught.value)) < 200
