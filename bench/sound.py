"""The cost of sound at the peak of a battle, in the game thread and in the mixer process."""

import statistics
import time

import numpy as np
import psutil
from rich.console import Console
from rich.table import Table

from navalsim_core import EVENT_KINDS, Battle, Setup
from navalsim_view.audio.output import AudioOutput
from navalsim_view.camera.chase import create_chase_camera
from navalsim_view.camera.frame_input import FrameInput, Overlays
from navalsim_view.camera.free_look import FreeLookOffset
from navalsim_view.session.local import LocalSession

LINE = "first-rate,seventy-four,seventy-four,frigate,seventy-four,frigate,brig,cutter"
LINKS = {
    "Duel": "navalsim://battle?crown=frigate&cabal=frigate&seed=1",
    "8 against 8": f"navalsim://battle?crown={LINE}&cabal={LINE}&seed=1",
}
FRAME_S = 1 / 60
DURATION_S = 20
"""The real time measured. It is centred on the 20 s of the battle with the most shots."""


def find_peak(setup: Setup) -> tuple[float, int]:
    """Return the midpoint of the `DURATION_S` window with the most shots, and its most active ship."""
    battle, windows = Battle(setup), []
    for _ in range(120):
        battle.run(seconds=5)
        events = battle.snapshot().event_columns
        shots = (events.kind == EVENT_KINDS.index("shot")) & (events.time_s > battle.time_s - DURATION_S)
        ship_index = int(np.bincount(events.ship[shots], minlength=1).argmax())
        windows.append((shots.sum(), battle.time_s - DURATION_S / 2, ship_index))
    return max(windows)[1:]


def create_frame_input(session: LocalSession, ship_index: int) -> FrameInput:
    """Return the frame input with the snapshot's lazy columns already read, as after rendering."""
    snapshot = session.state.snapshot
    _ = snapshot.event_columns, snapshot.balls, snapshot.guns
    return FrameInput(
        session.state, create_chase_camera(session.state, ship_index, FreeLookOffset()), Overlays(ship_index)
    )


def measure_costs(setup: Setup, time_scale: int) -> list[str]:
    (middle_s, ship_index), battle = find_peak(setup), Battle(setup)
    battle.run(seconds=max(middle_s - DURATION_S * time_scale / 2, 0))
    session, audio_output = LocalSession(battle), AudioOutput(max_time_scale=8, backends=["NULL"])
    start_time_s = time.perf_counter()
    while not audio_output.playing:
        audio_output.play(create_frame_input(session, ship_index), 0, volume=1)
        time.sleep(0.01)
    startup_s = time.perf_counter() - start_time_s

    mixer, frames_ms = psutil.Process().children()[-1], []
    mixer.cpu_percent()
    start_time_s = time.perf_counter()
    for frame in range(round(DURATION_S / FRAME_S)):
        session.advance(FRAME_S, time_scale)
        frame_input, before_s = create_frame_input(session, ship_index), time.thread_time()
        audio_output.play(frame_input, FRAME_S, volume=1)
        frames_ms.append(1000 * (time.thread_time() - before_s))
        time.sleep(max(start_time_s + frame * FRAME_S - time.perf_counter(), 0))
    cpu_percent, megabytes = mixer.cpu_percent(), mixer.memory_info().rss / 1e6
    audio_output.close()
    frame_ms = statistics.mean(frames_ms), statistics.quantiles(frames_ms, n=100)[-1]
    return [*(f"{ms:.2f}" for ms in frame_ms), f"{cpu_percent:.1f}", f"{megabytes:.0f}", f"{startup_s:.1f}"]


def main() -> None:
    columns = "Mean ms a frame", "99% ms", "Mixing, % of a core", "Mixer MB", "Mixer's start, s"
    table = Table("", *columns, title="Sound at 60 frames a second, through miniaudio's Null backend")
    for name, link in LINKS.items():
        for time_scale in (1, 8):
            table.add_row(f"{name} at {time_scale}×", *measure_costs(Setup.from_link(link), time_scale))
    Console().print(table)


if __name__ == "__main__":
    main()
