"""Frame cost against the last release's own script, and the renderer's memory growth.

Each release runs in its own process, with its own camera, HUD and default settings. The battles have no
captains, which may differ: two parallel lines fire at will under the same levers, and the table counts shots
to show that the battles match. The processes alternate in rendering the same half second, every 3 s for a
minute of firing, so that drift in the machine's speed affects both equally.
"""

import gc
import json
import statistics
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack

import click
import moderngl
import numpy as np
import psutil
from _release import extract_release_script, locate_script, print_comparison
from _scenario import create_parallel_lines
from _screen import FrameBenchmark
from rich.console import Console
from rich.table import Table

from navalsim_view.render.gl import create_context

LINE = "frigate,seventy-four,frigate,brig,cutter,first-rate,seventy-four,seventy-four"
SETUPS = {
    "Duel": create_parallel_lines(["frigate"], seed=1),
    "8 against 8": create_parallel_lines(LINE.split(","), 1, first_slot=3),
}
WARM_UP_S = 60
"""Simulated before the first round, so that the guns are loaded and smoke has built up."""
SKIP_S, FRAMES_PER_ROUND = 2, 10
GL_TYPES = (moderngl.Buffer, moderngl.Framebuffer, moderngl.Program, moderngl.Renderbuffer,
            moderngl.Texture, moderngl.TextureArray, moderngl.VertexArray)  # fmt: skip


Costs = dict[str, list[float]]


def serve_rounds(benchmark: FrameBenchmark) -> None:
    """For each line of stdin, which is a key of `SETUPS`, print the costs of the next round as JSON."""
    setup_name = None
    for line in sys.stdin:
        if setup_name != (setup_name := line.strip()):
            benchmark.start_battle(SETUPS[setup_name])
            benchmark.measure_round(WARM_UP_S, FRAMES_PER_ROUND)
        print(json.dumps(benchmark.measure_round(SKIP_S, FRAMES_PER_ROUND)), flush=True)


def compare_costs(round_count: int, arguments: list[str]) -> Iterator[tuple[str, Costs, Costs]]:
    """Yield each set-up's name, baseline costs and current costs. Both scripts get `arguments`."""
    with extract_release_script("frames.py") as release_script, ExitStack() as stack:
        scripts = release_script, locate_script("frames.py")
        processes = [stack.enter_context(script.start("--turn-taker", *arguments)) for script in scripts]
        for setup_name in SETUPS:
            costs = [defaultdict(list) for _ in processes]
            for _ in range(round_count):
                for process, process_costs in zip(processes, costs, strict=True):
                    print(setup_name, file=process.stdin, flush=True)
                    for metric, values in json.loads(process.stdout.readline()).items():
                        process_costs[metric] += values
            yield setup_name, *costs


def summarize_costs(costs: Costs) -> dict[str, float]:
    return {
        "Frames a second": 1000 / statistics.mean(costs["wall"]),
        "Median ms": statistics.median(costs["wall"]),
        "95% ms": np.percentile(costs["wall"], 95),
        "Mean CPU ms": statistics.mean(costs["cpu"]),
        "Python ms": statistics.median(costs["python"]),
        "Mean Python ms at 60 a second": statistics.mean(costs["smooth"]),
        "Draw calls": max(costs["draws"]),
        "Shots fired": max(costs["shots"]),
    }


def measure_resources(ctx: moderngl.Context) -> list[str]:
    """Return the count of unreleased GL objects, referenced or not, and the resident memory in MB."""
    gc.collect()
    referenced = [resource for resource in gc.get_objects() if isinstance(resource, GL_TYPES)]
    live_count = sum(not isinstance(resource.mglo, moderngl.InvalidObject) for resource in referenced)
    dropped_count = sum(not isinstance(resource, moderngl.InvalidObject) for resource in ctx.objects)
    return [str(live_count + dropped_count), f"{psutil.Process().memory_info().rss / 1e6:.0f}"]


def run_soak(benchmark: FrameBenchmark) -> Iterator[list[str]]:
    benchmark.ctx.gc_mode = "context_gc"  # collects unreleased, unreferenced objects in `ctx.objects`
    for battle_count in range(1, 21):
        benchmark.start_battle(SETUPS["8 against 8"])
        benchmark.battle.run(seconds=180)
        benchmark.render_frame()
        if battle_count in (2, 10, 20):
            yield [f"{battle_count} fresh battles", *measure_resources(benchmark.ctx)]
    while benchmark.battle.time_s < 3600:
        benchmark.battle.run(seconds=30)
        benchmark.render_frame()
        if benchmark.battle.time_s % 1200 < 30:
            yield [f"{benchmark.battle.time_s // 60:.0f} minutes of one", *measure_resources(benchmark.ctx)]


@click.command(help=__doc__)
@click.option("--quality", type=click.Choice(["low", "medium", "high"]), default="low", show_default=True)
@click.option("--size", type=(int, int), default=(1280, 720), show_default=True)
@click.option("--turns", type=click.IntRange(min=1), default=20, show_default=True)
@click.option("--soak/--no-soak", "soaking", default=True, help="Check memory as well.")
@click.option("--turn-taker", is_flag=True, hidden=True)
def main(quality: str, size: tuple[int, int], turns: int, soaking: bool, turn_taker: bool) -> None:
    with create_context() as ctx:
        if turn_taker:
            serve_rounds(FrameBenchmark(ctx, quality, size))
            return

        title = f"{ctx.info['GL_RENDERER']}: {quality} at {size[0]}×{size[1]}"
        for setup_name, *costs in compare_costs(turns, ["--quality", quality, "--size", *map(str, size)]):
            print_comparison(f"{setup_name}, {title}", *map(summarize_costs, costs))

        if soaking:
            memory_table = Table("After", "GL objects", "Resident MB")
            for row in run_soak(FrameBenchmark(ctx, quality, size)):
                memory_table.add_row(*row)
            Console().print(memory_table)


if __name__ == "__main__":
    main()
