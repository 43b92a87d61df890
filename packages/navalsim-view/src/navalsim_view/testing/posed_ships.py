"""Real snapshots with selected fields overridden, so that tests need not simulate up to a state."""

import numpy as np
from attrs import evolve, fields

from navalsim_core import EVENT_KINDS, Battle, EventColumns, Setup, ShipSetup, load_rules
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.testing.wind import create_wind


class FakeSnapshot:
    def __init__(self, snapshot, **overrides):
        self.__dict__.update(overrides, _snapshot=snapshot)

    def __getattr__(self, name):
        return getattr(self._snapshot, name)


def create_solo_battle(ship_class, *, side="crown", heading_deg=0, rules=None, ruleset="launch"):
    """Return a battle with one frozen ship of `ship_class` at the origin."""
    ship = ShipSetup(ship_class, side, commander="player", x_m=0, y_m=0, heading_deg=heading_deg, frozen=True)
    return Battle(Setup(ships=[ship], ruleset=ruleset), rules=rules)


def create_posed_state(
    battle, *, fore=(0, 1), main=(0, 1), hits=(), rig_hits=(), time_s=60.0, falls=(), **overrides
):
    """Return ship 0 becalmed. `fore` and `main` are (angle, pressure); each hit is (along, across, z)."""
    snapshot = battle.snapshot()
    ship = apply_spar_falls(snapshot.ships[0], *falls) if falls else snapshot.ships[0]
    yards = {
        name: evolve(ship.main, angle_deg=angle, pressure=pressure)
        for name, (angle, pressure) in (("fore", fore), ("main", main))
    }
    defaults = {"apparent_wind_kn": 0, "apparent_wind_deg": 0, "sail_holes": len(rig_hits)}
    ship = evolve(ship, **yards, **defaults | overrides)
    return InterpolatedState.from_snapshot(
        FakeSnapshot(
            snapshot,
            ships=(ship,),
            marks=_create_hit_events(hits, rig_hits),
            wind=create_wind(0, 0),
            time_s=time_s,
        )
    )


def apply_spar_falls(ship, *falls):
    """Return `ship` after `falls`, each (mast index, `lower` or `topmast`, side, fall time, clear time)."""
    masts = list(ship.masts)
    for mast_index, name, side, fell_at_s, cleared_at_s in falls:
        mast = masts[mast_index]
        fallen_spar = evolve(mast.lower, fell_at_s=fell_at_s, fell_to=side, wreck=0, cleared_at_s=None)
        spars = {"topmast": mast.topmast if mast.topmast.fell_to else fallen_spar}
        spars[name] = evolve(fallen_spar, wreck=float(cleared_at_s is None), cleared_at_s=cleared_at_s)
        masts[mast_index] = evolve(mast, **spars)
    lost_canvas = (
        plan.canvas * (1 if mast.lower.fell_to else plan.topmast_canvas * bool(mast.topmast.fell_to))
        for mast, plan in zip(masts, ship.particulars.mast_plan, strict=True)
    )
    return evolve(ship, masts=tuple(masts), canvas_standing=1 - sum(lost_canvas))


def _create_hit_events(hull_hits, rig_hits):
    along_m, across_m, z_m = np.reshape([*hull_hits, *rig_hits], (-1, 3)).T
    kinds = np.repeat(
        [EVENT_KINDS.index("hull-hit"), EVENT_KINDS.index("rig-hit")], [len(hull_hits), len(rig_hits)]
    )
    count = len(z_m)
    columns = {column.name: np.zeros(count, int) for column in fields(EventColumns)}
    columns |= {"along_m": along_m, "across_m": across_m, "z_m": z_m, "id": np.arange(count)}
    columns |= {"kind": kinds, "penetrated": np.ones(count, int)}
    return EventColumns(**columns | {"time_s": np.arange(count) + 1.0})


def mark_as_guess(value):
    return {"base": value, "mark": "tuning guess"}


def create_ship_file(*, rig, masts, decks, **dimensions_ft):
    """Return the brig's ship file with other dimensions. `decks` maps names to (height_ft, gun count)."""
    brig_data = load_rules().data()["ships"]["brig"]
    stats = brig_data["stats"] | {name: mark_as_guess(value) for name, value in dimensions_ft.items()}
    decks = {
        name: {
            "height_ft": mark_as_guess(height),
            "guns": [{"pounds": 9, "kind": "long", "count": mark_as_guess(count)}],
        }
        for name, (height, count) in decks.items()
    }
    return brig_data | {"name": "the Stranger", "rig": rig, "masts": masts, "stats": stats, "decks": decks}
