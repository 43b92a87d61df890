"""Record size, and the cost of recording, seeking and rendering, for 30 minutes of 8 against 8."""

import random
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from navalsim_core import Battle, Brace, Helm, Scene, SetCommander, Setup, warm_up
from navalsim_view.session.playback import Playback

LINE = "first-rate,seventy-four,seventy-four,seventy-four,frigate,frigate,brig,cutter"
LINK = f"navalsim://battle?crown={LINE}&cabal={LINE}&seed=7"
DURATION_S = 30 * 60
SEEK_COUNT = 50


def time_call(function: Callable[[], object]) -> float:
    start_s = time.perf_counter()
    function()
    return time.perf_counter() - start_s


def record_battle(path: Path, seek_times_s: list[int]) -> dict[int, str]:
    """Give two commands per second and save to `path` every 10 s. Return the digests at `seek_times_s`."""
    battle, rng, digests, save_times_s = Battle(Setup.from_link(LINK)), random.Random(0), {}, []
    for second in range(1, DURATION_S + 1):
        player_ship = next(ship for ship in battle.snapshot().ships if ship.active)
        if player_ship.commander != "player":
            battle.command(player_ship.index, SetCommander("player"))
        battle.command(player_ship.index, Helm(rng.choice((-1, 0, 1))))
        battle.command(player_ship.index, Brace("fore", rng.uniform(-50, 50)))
        battle.run(seconds=1)
        if second in seek_times_s:
            digests[second] = battle.digest()
        if second % 10 == 0:
            save_times_s.append(time_call(lambda: battle.record().save(path)))
    print(f"record: {path.stat().st_size / 1e6:.2f} MB with {len(battle.record().commands):,} commands")
    print(f"rewriting it: {1000 * max(save_times_s):.0f} ms at worst")
    return digests


def measure_seeking(path: Path, digests: dict[int, str], seek_times_s: list[int]) -> None:
    start_s = time.perf_counter()
    playback = Playback(Scene.load(path))
    print(f"opening it for replay: {time.perf_counter() - start_s:.2f} s")
    slowest_s = max(time_call(lambda at_s=at_s: playback.seek(at_s).state) for at_s in seek_times_s)
    match_count = sum(playback.seek(at_s).battle.digest() == digests[at_s] for at_s in seek_times_s)
    print(
        f"seeking: {1000 * slowest_s:.0f} ms at worst; "
        f"{match_count} of {len(seek_times_s)} reach play's digest"
    )


def run_studio(*arguments: object) -> tuple[float, float]:
    """Run a Studio command in a subprocess, and return its duration in seconds and its peak memory in MB."""
    program = (
        "import atexit, resource; from navalsim_tools.studio.cli import main; "
        "atexit.register(lambda: print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)); main()"
    )
    start_s = time.perf_counter()
    result = subprocess.run(
        [sys.executable, "-c", program, *map(str, arguments)], capture_output=True, check=True
    )
    return time.perf_counter() - start_s, int(result.stdout) / (1e6 if sys.platform == "darwin" else 1e3)


def measure_rendering(path: Path) -> None:
    seconds, _ = run_studio("still", path, "--at", 20 * 60, "-o", path.with_suffix(".png"))
    print(f"a still at minute 20, with the default options: {seconds:.1f} s")
    for fps in (3, 24):
        options = ("--from", 600, "--to", 630, "--fps", fps, "--draft")
        seconds, megabytes = run_studio("video", path, *options, "-o", path.with_suffix(".mp4"))
        print(f"a draft of {30 * fps} frames: {seconds:.0f} s, and {megabytes:.0f} MB at its peak")


if __name__ == "__main__":
    warm_up()
    with TemporaryDirectory() as directory:
        record_path = Path(directory, "fight.json")
        sample_times_s = random.Random(1).sample(range(1, DURATION_S + 1), SEEK_COUNT)
        measure_seeking(record_path, record_battle(record_path, sample_times_s), sample_times_s)
        measure_rendering(record_path)
