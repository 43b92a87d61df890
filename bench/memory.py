"""Peak memory over 24 simulated hours of a fleet action with harmless shot, so firing never stops."""

import tracemalloc

from navalsim_core import SIDES, Battle, Modifier, Setup, ShipSetup

NO_DAMAGE_MODIFIERS = [Modifier("swath_ft", multiply=0), Modifier("holed_area_sq_yd", multiply=0)]

if __name__ == "__main__":
    battle = Battle(
        Setup([ShipSetup("frigate", side, modifiers=NO_DAMAGE_MODIFIERS) for side in SIDES for _ in range(4)])
    )
    battle.step()
    tracemalloc.start()
    for hour in range(1, 25):
        tracemalloc.reset_peak()
        for _ in range(60):
            battle.run(seconds=60)
            shots = sum(ship.tally.shots for ship in battle.snapshot().ships)
        if hour in (1, 6, 12, 24):
            print(f"Hour {hour:2}: peak {tracemalloc.get_traced_memory()[1] / 1e6:.2f} MB, {shots:,} shots")
