"""`python -m navalsim_room.testing.random_player INVITATION SHIP RECORD UNTIL_S`: a headless player.

It sends random commands until a digest at or after UNTIL_S is verified. It then saves its record, and prints
its battle time, digest and resynchronization count.
"""

import random
import sys
import time

from navalsim_core import (
    GUN_ORDERS,
    SAIL_LEVELS,
    SHOTS,
    SIGNALS,
    AutoTrim,
    Board,
    Brace,
    GunOrder,
    Helm,
    SetSail,
    SetShot,
    SetTarget,
    Signal,
)
from navalsim_room import Client


def sample_command(rng):
    """Return a random command.

    The server rejects some, such as a signal from a ship that is not the flagship.
    """
    battery = rng.choice(["port", "starboard"])
    return rng.choice(
        [
            Helm(rng.uniform(-1, 1)),
            Helm(0),
            SetSail(rng.choice(SAIL_LEVELS)),
            Brace(rng.choice(["fore", "main"]), rng.uniform(-60, 60)),
            AutoTrim(True),
            GunOrder(battery, rng.choice(GUN_ORDERS)),
            GunOrder(battery, "fire-at-will"),
            Signal(rng.choice(SIGNALS)),
            SetTarget(rng.randrange(4)),
            SetShot(battery, rng.choice(SHOTS)),
            Board(rng.random() < 0.5),
        ]
    )


def run_player(invitation, ship_index, record_path, until_s):
    rng, resync_count = random.Random(ship_index), 0
    with Client.join(invitation, f"Player {ship_index}", patience_s=120) as client:
        while not (client.agreed and client.agreed[0] >= until_s):
            resync_count += sum("differed" in notice for notice in client.poll())
            assert not client.ended, client.ended
            if client.status == "connected" and not client.lobby.started and client.ship is None:
                client.take(ship_index)
                time.sleep(0.2)
            elif client.lobby and client.lobby.started and rng.random() < 0.2:
                client.command(sample_command(rng))
            time.sleep(1 / 60)
        client.record().save(record_path)
        print(client.battle.time_s, client.battle.digest(), resync_count)


if __name__ == "__main__":
    run_player(sys.argv[1], int(sys.argv[2]), sys.argv[3], float(sys.argv[4]))
