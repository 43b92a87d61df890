"""Fork a battle to compare two manoeuvres from the same moment: is it better to tack or to wear?"""

from navalsim_core import Battle, Helm, Setup, ShipSetup

# The wind is from the north, so the cutter is close-hauled with it on the port bow.
battle = Battle(Setup([ShipSetup("cutter", "crown", commander="player", heading_deg=60, sail="full")]))
battle.run(seconds=30)
start = battle.snapshot().ships[0]

for name, helm in {"tack": -1, "wear": 1}.items():
    trial = battle.fork()
    trial.command(0, Helm(helm))
    ship = start
    while abs(ship.heading_deg - 300) > 5 and trial.time_s < 300:
        trial.run(seconds=0.1)
        ship = trial.snapshot().ships[0]
    print(
        f"{name}: {trial.time_s - battle.time_s:.0f} s to come round, "
        f"{ship.y_m - start.y_m:+.0f} m to windward, at {ship.speed_kn:.1f} kn"
    )

print(f"The battle itself is still at {battle.time_s:g} s.")
