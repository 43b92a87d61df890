from typing import Annotated

import pytest

from navalsim_core import Modifier
from navalsim_core.battle.engine.digest import compute_digest
from navalsim_core.rules.loading.stat_registry import CAPTAIN_STATS, GUN_STATS, SHIP_STATS, STATS
from navalsim_core.sim.runtime.structs import DigestKey, Struct, Unhashed, allocate_structs
from navalsim_core.sim.stats.declaration import stat
from navalsim_core.testing.battles import create_battle, make_ship
from navalsim_core.units import FOOT_M


def compute_digest_with(*modifiers):
    return create_battle(make_ship(modifiers=modifiers), make_ship(side="cabal", y_m=900), spread=1).digest()


@pytest.mark.parametrize("name", sorted(SHIP_STATS | GUN_STATS))
def test_every_effective_stat_affects_digest(name):
    value = create_battle(make_ship(), spread=1).explain(0, name, gun=0).effective
    delta = 1 if STATS[name].whole else 1e-3
    assert (
        compute_digest_with(Modifier(name, add=delta if value < STATS[name].high else -delta))
        != compute_digest_with()
    )


def test_captain_stats_do_not_affect_digest():
    assert (
        compute_digest_with(
            *(
                Modifier(name, multiply=0, add=0)
                for name, declaration in CAPTAIN_STATS.items()
                if declaration.low == 0
            )
        )
        == compute_digest_with()
    )


def test_added_field_affects_digest_only_when_not_neutral():
    old_struct = type("Ship", (Struct,), {"__annotations__": {"x_m": float}})
    added = {"heel_deg": float, "x_m": float, "reach_m": float, "spare": Unhashed[float]}
    new_struct = type(
        "Ship", (Struct,), {"__annotations__": added, "reach_m": stat(0, 9, "", name="reach_ft", neutral=2)}
    )

    def hash_rows(cls, **values):
        rows = allocate_structs(cls, 2)
        for name, value in values.items():
            rows[name] = value
        return compute_digest({cls: rows})

    neutral_values = {"x_m": 3, "reach_m": 2 * FOOT_M}
    assert (
        hash_rows(old_struct, x_m=3)
        == hash_rows(new_struct, **neutral_values)
        == hash_rows(new_struct, **neutral_values, spare=1, heel_deg=-0.0)
    )
    assert (
        len(
            {
                hash_rows(new_struct, **neutral_values),
                hash_rows(new_struct, **neutral_values, heel_deg=[0, 1]),
                hash_rows(new_struct, x_m=3, reach_m=1),
            }
        )
        == 3
    )


def test_renamed_field_keeps_digest_through_its_key():
    def hash_fields(**fields):
        cls = type("Ship", (Struct,), {"__annotations__": fields})
        rows = allocate_structs(cls, 1)
        rows[0] = 1, 2
        return compute_digest({cls: rows})

    expected = hash_fields(a=float, b=int)
    assert hash_fields(z=Annotated[float, DigestKey("a")], b=int) == expected
    assert hash_fields(z=float, b=int) != expected
