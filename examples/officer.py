"""An officer is a few modifiers. See what a good gunner changes, and what that is worth in a duel."""

from navalsim_core import Battle, Modifier, Setup, ShipSetup

GUNNER = [
    Modifier("reload_s", multiply=0.8, source="gunner"),
    Modifier("dispersion_deg", multiply=0.8, source="gunner"),
]
DUELS = 40


def duel(modifiers, seed=0):
    ships = [ShipSetup("frigate", "crown", modifiers=modifiers), ShipSetup("frigate", "cabal")]
    return Battle(Setup(ships, seed))


print(duel(GUNNER).explain(0, "reload_s", gun=0))

for name, modifiers in {"without": [], "with": GUNNER}.items():
    wins = 0
    for seed in range(DUELS):
        battle = duel(modifiers, seed)
        battle.run(until_decided=True)
        wins += battle.snapshot().ships[1].struck
    print(f"{name} the gunner, the Crown wins {wins} of {DUELS}")
