"""Take a whole fight as tables, and draw its tracks and hits to track.png. It needs matplotlib."""

import matplotlib.pyplot as plt

from navalsim_core import Battle, Setup

battle = Battle(Setup.from_link("navalsim://battle?crown=frigate&cabal=frigate&seed=7"))
battle.run(seconds=1800, until_decided=True)

history = battle.history()
tracks, events = history.tracks, history.events  # each ready for pandas.DataFrame or polars.DataFrame
print(f"{len(tracks['time_s'])} fixes and {len(events['id'])} events in {battle.time_s:g} s")

shot, hit, close = events["kind"] == "shot", events["kind"] == "hull-hit", events["aimed_m"] < 100
print(f"{(hit & close).sum()} of {(shot & close).sum()} shots aimed within 100 m hit a hull")

figure, axes = plt.subplots(layout="constrained")
for index, ship in enumerate(battle.setup.ships):
    own = tracks["ship"] == index
    axes.plot(tracks["x_m"][own], tracks["y_m"][own], label=ship.side)
axes.scatter(events["x_m"][hit], events["y_m"][hit], s=6, color="black", label="hull hit", zorder=3)
axes.set(xlabel="east, m", ylabel="north, m", aspect="equal", title=f"Winner: {battle.winner}")
axes.legend()
figure.savefig("track.png")
