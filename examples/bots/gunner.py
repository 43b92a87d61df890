"""A bot for a room: `python gunner.py INVITATION`. It takes a free ship, steers at the enemy and fires.

It speaks the protocol itself, and uses core only to learn how the battle stands.
"""

import json
import sys
from math import atan2, degrees, hypot
from urllib.parse import urlsplit

from websockets.sync.client import connect

from navalsim_core import SIM, Battle, Dispatch, Scene, warm_up

address, _, key = sys.argv[1].partition("#")
warm_up()


def helm_for(ship, ships):
    """Toward the nearest enemy, and once it is close, broadside on."""
    enemies = [it for it in ships if it.side != ship.side and not it.struck]
    if not enemies:
        return 0
    east, north = min(((it.x_m - ship.x_m, it.y_m - ship.y_m) for it in enemies), key=lambda it: hypot(*it))
    course_deg = degrees(atan2(east, north)) + (90 if hypot(east, north) < 250 else 0)
    return max(-1, min(1, round(((course_deg - ship.heading_deg + 180) % 360 - 180) / 30, 1)))


is_loopback = urlsplit(address).hostname in ("127.0.0.1", "::1", "localhost")
with connect(address, proxy=None if is_loopback else True, max_size=None) as socket:

    def send(kind, **fields):
        socket.send(json.dumps({"type": kind, **fields}))

    send("join", protocol=1, sim=SIM, name="Gunner", key=key)
    for text in socket:
        match json.loads(text):
            case {"type": "welcome", "player": me}:
                pass
            case {"type": "lobby", "players": players}:
                seats = {it["id"]: it["ship"] for it in players}
            case {"type": "fight", "scene": text}:
                scene = Scene.from_json(text)
                battle = Battle(scene.setup, scene.rules)
            case {"type": "ready"} if seats[me] is None:
                free = [it for it in range(len(scene.setup.ships)) if it not in seats.values()]
                send("take", ship=max(free, default=None))
            case {"type": "steps", "until_s": until_s, **rest}:
                battle.follow(Dispatch(until_s, rest.get("commands", []), rest.get("captain_commands", [])))
                battle.run(until_s - battle.time_s)
                if "digest" not in rest:  # one comes each second, which is often enough to think
                    continue
                if rest["digest"] != battle.digest():
                    send("differs")
                elif (own := seats[me]) is not None:
                    ships = battle.snapshot().ships
                    send("give", ship=own, command=["helm", helm_for(ships[own], ships)])
                    for battery in ("port", "starboard"):
                        send("give", ship=own, command=["gun-order", battery, "fire-at-will"])
            case {"type": "notice" | "end", "text": line}:
                print(line)
