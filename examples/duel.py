"""Let two captains fight a duel, and save it to watch with `navalsim replay duel.json`."""

from navalsim_core import Battle, Setup

battle = Battle(Setup.from_link("navalsim://battle?crown=frigate&cabal=frigate&seed=7"))
battle.run(until_decided=True)

print(f"After {battle.time_s / 60:.1f} minutes:")
for ship in battle.snapshot().ships:
    outcome = "has struck" if ship.struck else "fights on"
    hits = f"hulled the other with {ship.tally.hull_hits} of {ship.tally.shots} shots"
    print(f"  {ship.side} {outcome}: it lost {ship.casualties} of {ship.complement} men and {hits}")

battle.record().save("duel.json")
