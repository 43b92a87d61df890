"""Runs the game without a window, and measures the cost of its frames."""

import io
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from unittest import mock

import moderngl
import numpy as np
from _scenario import RULES, open_fire

from navalsim_core import STEP_S, Setup
from navalsim_view.audio.output import AudioOutput
from navalsim_view.compositing.compositor import FrameCompositor
from navalsim_view.render.quality import Quality
from navalsim_view.testing.game_driver import GameDriver

FRAME_60_HZ_S, FRAME_60_HZ_COUNT = 1 / 60, 24


class FrameBenchmark:
    """Renders frames as the game loop does, and plays their sound to miniaudio's Null backend."""

    def __init__(self, ctx: moderngl.Context, quality: str, size: tuple[int, int]) -> None:
        self.ctx, self._stage = ctx, FrameCompositor(ctx, Quality.from_name(quality))
        self._target = ctx.framebuffer(ctx.renderbuffer(size))
        self._speaker = AudioOutput(max_time_scale=1, backends=["NULL"])

    def start_battle(self, setup: Setup) -> None:
        with redirect_stdout(io.StringIO()):  # the game prints the battle's link
            self.player = GameDriver(setup, rules=RULES, size=self._target.size)
        self.battle = open_fire(self.player.screen.session.battle)
        deadline_s = time.monotonic() + 30
        while not self._speaker.playing:
            assert time.monotonic() < deadline_s, "the mixer has not started"
            self._speaker.play(self.player.screen.get_frame_input(), 0, volume=1)
            time.sleep(0.01)

    def render_frame(self, seconds: float = STEP_S) -> None:
        """Advance by `seconds` and render.

        The default is the worst case: one step and one snapshot per frame.
        """
        game = self.player.game
        game.screen.advance(seconds)
        frame_input, draw_list = game.screen.get_frame_input(), game.build_draw_list()
        self._speaker.play(frame_input, seconds, volume=1)
        self._stage.draw(self._target, frame_input, draw_list)
        self.ctx.finish()

    def measure_round(self, skip_s: float, frame_count: int) -> dict[str, list[float]]:
        """Advance by `skip_s` undrawn, then time `frame_count` frames with and without draw calls."""
        self.player.advance_time(skip_s - FRAME_60_HZ_COUNT * FRAME_60_HZ_S)
        self.render_frame(0)  # processes the events of the skipped time
        with _disable_drawing():
            _, python_60_hz_ms = self._time_frames(FRAME_60_HZ_COUNT, FRAME_60_HZ_S)
        self.render_frame()
        wall_ms, cpu_ms = self._time_frames(frame_count)
        with _disable_drawing() as skipped_draws:
            _, python_ms = self._time_frames(frame_count)
        shot_count = sum(ship.tally.shots for ship in self.battle.snapshot().ships)
        return {
            "wall": wall_ms,
            "cpu": cpu_ms,
            "python": python_ms,
            "smooth": python_60_hz_ms,
            "draws": [len(skipped_draws) / frame_count],
            "shots": [shot_count],
        }

    def _time_frames(self, frame_count: int, seconds: float = STEP_S) -> list[list[float]]:
        """Return each frame's wall-clock milliseconds, and its CPU milliseconds over all threads."""
        times = [(time.perf_counter(), time.process_time())]
        for _ in range(frame_count):
            self.render_frame(seconds)
            times.append((time.perf_counter(), time.process_time()))
        return (1000 * np.diff(times, axis=0).T).tolist()


@contextmanager
def _disable_drawing() -> Iterator[list[None]]:
    """Patch out GL drawing, to leave only Python and driver overhead.

    Yield a list with an item per draw call.
    """
    skipped_draws: list[None] = []

    def count_draw(*_: object, **__: object) -> None:
        skipped_draws.append(None)

    with (
        mock.patch.object(moderngl.VertexArray, "render", count_draw),
        mock.patch.object(moderngl.Framebuffer, "clear", _ignore_call),
        mock.patch.object(moderngl.Context, "copy_framebuffer", _ignore_call),
    ):
        yield skipped_draws


def _ignore_call(*_: object, **__: object) -> None:
    """Stands in for a call that would make pixels."""
