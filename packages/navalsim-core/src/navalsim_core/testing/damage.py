"""Injects mast damage directly into a battle's state."""

from navalsim_core.sim.enums import LOWER, TOPMAST


def damage_mast(battle, mast, fraction=1.0, *, topmast=False, ship_index=0):
    """Remove `fraction` of the strength of the lower mast, or `topmast`, whose snapshot name is `mast`."""
    mast_index = [candidate.name for candidate in battle.snapshot().ships[ship_index].masts].index(mast)
    rig = battle._engine.ships["rig"][ship_index]
    rig["damaged"] = True
    rig["masts"][mast_index]["spars"][TOPMAST if topmast else LOWER]["damage"] += fraction


def fell_masts(battle, *masts, topmast=False, ship_index=0):
    for mast in masts:
        damage_mast(battle, mast, topmast=topmast, ship_index=ship_index)
    battle.step()
