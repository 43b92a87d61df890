"""A captain in plain Python. Run this to see it fight the built-in one, or fight it yourself:

navalsim "navalsim://battle?crown=frigate:player&cabal=frigate" --captain 1=examples/own_captain.py:captain
"""

import math

from navalsim_core import Battle, GunOrder, Helm, SetSail, Setup

CLOSE_M = 250
HARD_OVER_DEG = 20


def signed(angle_deg):
    return (angle_deg + 180) % 360 - 180


def captain(snapshot, ship):
    """Run down on the nearest enemy, then keep it on the beam."""
    own, ranges_m = snapshot.ships[ship], snapshot.ranges_m(ship)
    enemies = [it for it in snapshot.ships if it.side != own.side and not it.struck]
    if not enemies:
        return [SetSail("none")]
    enemy = min(enemies, key=lambda it: ranges_m[it.index])
    bearing_deg = math.degrees(math.atan2(enemy.x_m - own.x_m, enemy.y_m - own.y_m))
    to_starboard = signed(bearing_deg - own.heading_deg) > 0
    off_the_bow_deg = 90 * CLOSE_M / max(CLOSE_M, ranges_m[enemy.index])
    wanted_deg = bearing_deg + (-off_the_bow_deg if to_starboard else off_the_bow_deg)

    # Measured from dead downwind, a turn never passes through the wind, where the ship would stop.
    downwind_deg, limit_deg = snapshot.wind.from_deg + 180, 180 - own.no_go_deg
    course_deg = max(-limit_deg, min(limit_deg, signed(wanted_deg - downwind_deg)))
    turn_deg = course_deg - signed(own.heading_deg - downwind_deg)
    return [
        Helm(max(-1, min(1, turn_deg / HARD_OVER_DEG))),
        SetSail("topsails" if ranges_m[enemy.index] < 2 * CLOSE_M else "full"),
        GunOrder("starboard" if to_starboard else "port", "fire-at-will"),
        GunOrder("port" if to_starboard else "starboard", "stand-down"),
    ]


if __name__ == "__main__":
    for seed in range(5):
        battle = Battle(Setup.from_link(f"navalsim://battle?crown=frigate&cabal=frigate&seed={seed}"))
        battle.appoint(0, captain)
        battle.run(seconds=1800, until_decided=True)
        result = {"crown": "won", "cabal": "lost", None: "drew"}[battle.winner]
        print(f"seed {seed}: {result} at {battle.time_s:.0f} s")
