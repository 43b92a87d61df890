"""Add a class from the folder beside this file, and try it against its neighbours in size."""

from pathlib import Path

from navalsim_core import Battle, Setup, load_rules

DUELS = 10

rules = load_rules(Path(__file__).with_name("sloop"))
sloop = rules.classes["sloop"]
print(f"{sloop.name}: {sloop.gun_count} guns, with a broadside of {sloop.broadside_lb:g} lb")

for enemy in ("cutter", "brig", "frigate"):
    wins = 0
    for seed in range(DUELS):
        setup = Setup.from_link(f"navalsim://battle?crown=sloop&cabal={enemy}&seed={seed}", rules)
        battle = Battle(setup, rules)
        battle.run(until_decided=True)
        wins += battle.snapshot().ships[1].struck
    print(f"against the {enemy}, it wins {wins} of {DUELS}")
