"""Benchmarks of a room server's capacity, latency and isolation, all on loopback.

The server's cost is that of its process and its workers. Damage is disabled, so ships never stop firing.
`python bench/rooms.py load`, `memory`, `network`, `join` or `isolation` runs one part.
"""

import asyncio
import contextlib
import json
import random
import statistics
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import pairwise
from typing import Any

import psutil
from memory import NO_DAMAGE_MODIFIERS
from websockets.asyncio.client import ClientConnection, connect

from navalsim_core import SIDES, SIM, Battle, Dispatch, Helm, Modifier, Setup, ShipSetup, load_rules, warm_up
from navalsim_room import PROTOCOL, Client, Limits
from navalsim_room.testing.proxy import Proxy
from navalsim_room.testing.rooms import connect_raw, poll_until, start_server_process

FRAME_S = 1 / 60
ROOM_COUNTS = range(50, 501, 25)

GREETING = {"protocol": PROTOCOL, "sim": SIM, "name": "Hand"}


def list_processes(server: Any) -> list[psutil.Process]:
    return [parent := psutil.Process(server.pid), *parent.children(recursive=True)]


def measure_cpu_s(server: Any) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in list_processes(server))


def measure_memory_mb(server: Any) -> float:
    """Pages that processes share count once, where the platform reports them."""
    usages = [process.memory_full_info() for process in list_processes(server)]
    return sum(getattr(usage, "pss", usage.rss) for usage in usages) / 1e6


def build_setup(ships_per_side: int) -> Setup:
    """Return two parallel lines of frigates within range. The first ship is the host's."""
    ships = [
        ShipSetup(
            "frigate",
            side,
            commander="npc" if row or column else "player",
            x_m=150 * column,
            y_m=200 * row,
            heading_deg=100,
            modifiers=NO_DAMAGE_MODIFIERS,
        )
        for row, side in enumerate(SIDES)
        for column in range(ships_per_side)
    ]
    return Setup(ships)


async def send_message(socket: ClientConnection, wire_type: str, **fields: Any) -> None:
    await socket.send(json.dumps({"type": wire_type, **fields}))


class LoadClient:
    """A client that reads every frame without simulating, and sends one helm command per battle second."""

    def __init__(self, ship: int, time_scale: int) -> None:
        self.time_scale = time_scale
        self.ship, self.key = ship, asyncio.Future[str]()
        self.frames: list[str] | None = None
        self.last_frame = ""

    async def run(self, address: str, **greeting: Any) -> None:
        async with connect(
            address, proxy=None, compression=None, ping_interval=1, ping_timeout=None
        ) as socket:
            wire_type = "join" if "key" in greeting else "host"
            await send_message(socket, wire_type, **GREETING, **greeting)
            await send_message(socket, "take", ship=self.ship)
            if "scene" in greeting:
                await send_message(socket, "pace", time_scale=self.time_scale)
                await send_message(socket, "start")
            for battery in ("port", "starboard"):
                await send_message(
                    socket, "give", ship=self.ship, command=["gun-order", battery, "fire-at-will"]
                )
            async for text in socket:
                if text.startswith('{"type":"steps"'):
                    self.last_frame = text
                    if self.frames is not None:
                        self.frames.append(text)
                    for _ in range(self.time_scale * ('"digest"' in text)):
                        await send_message(
                            socket,
                            "give",
                            ship=self.ship,
                            command=["helm", random.uniform(-0.05, 0.05)],
                            number=1,
                        )
                elif text.startswith('{"type":"lobby"') and not self.key.done():
                    self.key.set_result(json.loads(text)["key"])

    @property
    def time_s(self) -> float:
        return float(json.loads(self.last_frame)["until_s"])


async def open_room(
    address: str, scene: str, tasks: list[asyncio.Task[None]], time_scale: int = 1
) -> LoadClient:
    """Create a room with a `LoadClient` in ships 0, 2, 4 and 6, and return the host."""
    host = LoadClient(0, time_scale)
    host.frames = None if tasks else []
    tasks.append(asyncio.create_task(host.run(address, scene=scene)))
    key = await host.key
    tasks += [asyncio.create_task(LoadClient(ship, time_scale).run(address, key=key)) for ship in (2, 4, 6)]
    return host


async def measure_memory(server: Any) -> None:
    """Print memory use over 30 battle minutes at time scale 20, with the usual commands per battle minute."""
    scene, tasks = Battle(build_setup(4)).record().to_json(), []
    hosts = [await open_room(server.address, scene, tasks, 20) for _ in range(10)]
    await asyncio.sleep(1)
    for minutes in (3, 10, 20, 30):
        while hosts[-1].time_s < 60 * minutes:
            await asyncio.sleep(0.1)
        print(f"10 rooms at minute {minutes}: {measure_memory_mb(server):.1f} MB", flush=True)


async def measure_load(server: Any) -> None:
    scene = Battle(build_setup(4)).record().to_json()
    hosts, tasks = [], []
    for room_count in ROOM_COUNTS:
        while len(hosts) < room_count:
            hosts.append(await open_room(server.address, scene, tasks))
        await asyncio.sleep(3)
        start_s, start_cpu_s = time.perf_counter(), measure_cpu_s(server)
        start_battle_s, start_tick_count = sum(host.time_s for host in hosts), len(hosts[0].frames)
        await asyncio.sleep(30 if room_count == ROOM_COUNTS[0] else 10)
        real_s = time.perf_counter() - start_s
        core_fraction = (measure_cpu_s(server) - start_cpu_s) / real_s
        speed = (sum(host.time_s for host in hosts) - start_battle_s) / room_count / real_s
        tick_rate = (len(hosts[0].frames) - start_tick_count) / real_s
        print(
            f"{room_count} rooms: {core_fraction:.0%} of a core, {speed:.3f} of real time, "
            f"{tick_rate:.1f} ticks a second, "
            f"{measure_memory_mb(server):.0f} MB",
            flush=True,
        )
        assert not any(task.done() for task in tasks), "a player was dropped"
        if tick_rate < 19:
            break
    replica = Battle(build_setup(4))
    for frame in map(json.loads, hosts[0].frames):
        replica.follow(
            Dispatch(frame["until_s"], frame.get("commands", ()), frame.get("captain_commands", ()))
        )
    replica.run(frame["until_s"])
    print("Shots by each ship of the first room:", *(ship.tally.shots for ship in replica.snapshot().ships))
    for task in tasks:
        task.cancel()


def format_percentiles(values: Sequence[float], scale: float = 1000) -> str:
    percentiles = statistics.quantiles(values, n=100, method="inclusive")
    summary = {"1%": percentiles[0], "median": percentiles[49], "99%": percentiles[98], "most": max(values)}
    return ", ".join(f"{name} {value * scale:.1f}" for name, value in summary.items())


def measure_latency(address: str, delay_s: float, jitter_s: float, seconds: float = 40) -> None:
    """Print latency with 8 ships a side, from each command to the first frame whose snapshot reflects it."""
    with (
        contextlib.closing(Proxy(address, delay_s, jitter_s)) as proxy,
        Client.host(proxy.address, "Host", build_setup(8)) as client,
    ):
        poll_until(lambda: client.status == "connected", client)
        client.start()
        poll_until(lambda: client.time_s > 3, client)
        frames, poll_times_s, latencies_s, round_trips_s, pending = [], [], [], [], None
        start_s, start_bytes = time.perf_counter(), proxy.byte_count
        while (now := time.perf_counter()) < start_s + seconds:
            client.poll()
            poll_times_s.append(time.perf_counter() - now)
            frames.append((now, client.time_s))
            round_trips_s.append(client.round_trip_s)
            if pending and client.moment[1].ships[0].helm == pending[1]:
                latencies_s.append(now - pending[0])
                pending = None
            elif not pending and random.random() < 0.2:
                pending = now, random.uniform(-0.05, 0.05)
                client.command(Helm(pending[1]))
            time.sleep(FRAME_S - (time.perf_counter() - start_s) % FRAME_S)
        speeds = [(to_s - from_s) / (end - start) for (start, from_s), (end, to_s) in pairwise(frames)]
        print(
            f"{delay_s:g} ± {jitter_s:g} s each way; mean ping {statistics.mean(round_trips_s) * 1000:.0f} ms"
        )
        print(f"  {len(latencies_s)} commands took effect in ms: {format_percentiles(latencies_s)}")
        print(f"  Shown time, as % of real: {format_percentiles(speeds, 100)}")
        print(
            f"  Frames that stood still: {speeds.count(0)} of {len(speeds)}; poll in ms: "
            f"{format_percentiles(poll_times_s)}"
        )
        print(f"  {(proxy.byte_count - start_bytes) / seconds / 1000:.2f} kB a second, both ways, above TCP")


async def simulate_long_match(address: str) -> str:
    """Run 30 minutes of 8 a side, with 8 players who each send a command per battle second.

    Return the key.
    """

    async with contextlib.AsyncExitStack() as stack:
        sockets = [
            await stack.enter_async_context(connect(address, proxy=None, max_queue=None)) for _ in range(8)
        ]

        await send_message(sockets[0], "host", scene=Battle(build_setup(8)).record().to_json(), **GREETING)
        await sockets[0].recv()
        key = json.loads(await sockets[0].recv())["key"]
        await send_message(sockets[0], "pace", time_scale=20)
        await send_message(sockets[0], "start")
        for index in range(1, 8):
            await send_message(sockets[index], "join", key=key, **GREETING)
            await send_message(sockets[index], "take", ship=2 * index)
        while json.loads(await sockets[0].recv()).get("until_s", 0) < 1800:
            for index in range(8):
                command = random.choice(
                    [["helm", random.uniform(-1, 1)], ["gun-order", "port", "fire-at-will"]]
                )
                await send_message(sockets[index], "give", ship=2 * index, command=command)
        await send_message(sockets[0], "pace", time_scale=1)
    return str(key)


def measure_join(address: str) -> None:
    key = asyncio.run(simulate_long_match(address))
    with contextlib.closing(Proxy(address, 0.15, 0.05)) as proxy:
        start_s, start_cpu_s = time.perf_counter(), time.process_time()
        with Client.join(f"{proxy.address}#{key}", "Late") as client:
            poll_until(lambda: client.status == "connected", client)
            client.take(1)
            poll_until(lambda: client.moment[1].ships[1].commander == "player", client)
            print(
                f"Joining at {client.time_s:.0f} s through 150 ± 50 ms: in command after "
                f"{time.perf_counter() - start_s:.1f} s, "
                f"{time.process_time() - start_cpu_s:.1f} s of processor, "
                f"and {proxy.byte_count / 1e6:.2f} MB"
            )


def build_heaviest_scene() -> str:
    """Return a scene at the default `Limits`, with the most guns and the costliest captains."""

    def to_value(base: float) -> dict[str, Any]:
        return {"base": base, "mark": "tuning guess"}

    limits = Limits()
    groups = [{"pounds": pounds, "kind": "long", "count": to_value(200)} for pounds in (32, 24, 18, 12, 9, 6)]
    decks = {
        name: {"height_ft": to_value(6 + 4 * level), "guns": (groups * 2)[level : limits.gun_groups : 5]}
        for level, name in enumerate(("lower", "middle", "upper", "quarterdeck", "forecastle"))
    }
    captain = {"plans": 400, "replan_s": 1, "horizon_s": 120, "horizon_lengths": 16}
    data = {
        "ships": {"heavy": {"extend": "first-rate", "decks": decks, "stats": {"complement": to_value(5000)}}},
        "levers": {"time_scales": {"reload": to_value(0.01), "crew_movement": to_value(0.01)}},
        "captain": {"stats": {name: to_value(value) for name, value in captain.items()}},
    }
    ships = [
        ShipSetup(
            "heavy", SIDES[index % 2], modifiers=[Modifier("muzzle_speed_ft_s", multiply=1 - index / 200)]
        )
        for index in range(limits.ships)
    ]
    return Battle(Setup(ships, ruleset="extended"), load_rules(data)).record().to_json()


def measure_isolation(address: str, phase_s: float = 10) -> None:
    """Print what a quiet room's client sees while the heaviest room goes through each phase."""
    scene = build_heaviest_scene()
    with Client.host(address, "Quiet", build_setup(1)) as client, contextlib.ExitStack() as stack:

        def observe_phase(name: str) -> None:
            frames, end_s = [], time.perf_counter() + phase_s
            while time.perf_counter() < end_s:
                client.poll()
                frames.append((client.poor, client.time_s, client.round_trip_s))
                time.sleep(FRAME_S)
            poor_flags, times_s, pings_s = zip(*frames, strict=True)
            print(
                f"{name}: {sum(poor_flags)} of {len(frames)} frames poor, {times_s[-1] - times_s[0]:.2f} s "
                f"shown in {phase_s:g}, slowest ping {max(pings_s) * 1000:.0f} ms",
                flush=True,
            )

        poll_until(lambda: client.status == "connected", client)
        client.start()
        poll_until(lambda: client.time_s > 5, client)
        observe_phase("No other room")
        heavy = stack.enter_context(connect_raw(address))
        heavy.send_greeting("host", scene=scene)
        observe_phase("Being created")
        with ThreadPoolExecutor() as executor:
            lobby = executor.submit(heavy.wait_for, "lobby")
            while not wait([lobby], FRAME_S).done:
                observe_phase("Still being created")
        key = lobby.result()["key"]
        heavy.send("pace", time_scale=Limits().time_scale)
        heavy.send("start")
        observe_phase("Running")
        for _ in range(Limits().members - 1):
            stack.enter_context(connect_raw(f"{address}#{key}"))
            client.poll()
        observe_phase("Being joined")
        heavy.send("pause", on=True)
        observe_phase("Paused")
        heavy.send("again")
        observe_phase("Restarting")
        heavy.wait_for("fight", lambda message: message["fight"] == 2)


if __name__ == "__main__":
    warm_up()
    for part in sys.argv[1:] or ("load", "memory", "network", "join", "isolation"):
        limits = dict.fromkeys(
            ("rooms", "rooms_per_address", "connections", "connections_per_address"), 4 * max(ROOM_COUNTS)
        )
        with start_server_process(**limits, time_scale=20) as running:
            if part in ("load", "memory"):
                asyncio.run({"load": measure_load, "memory": measure_memory}[part](running))
            elif part == "network":
                measure_latency(running.address, 0, 0, 20)
                measure_latency(running.address, 0.075, 0.025)
                measure_latency(running.address, 0.15, 0.05)
            elif part == "isolation":
                measure_isolation(running.address)
            else:
                measure_join(running.address)
