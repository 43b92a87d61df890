"""The main loop, which runs a `Game` in a `Window`."""

import gc
import signal
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path

from navalsim_core import NavalsimError, Rules
from navalsim_view.app.game import Game
from navalsim_view.app.window import Window
from navalsim_view.audio.output import AudioOutput
from navalsim_view.compositing.compositor import FrameCompositor
from navalsim_view.input.bindings import TIME_SCALES
from navalsim_view.input.settings import MAX_VOLUME
from navalsim_view.render.quality import Quality
from navalsim_view.storage.profile import Profile

_IDLE_TIMEOUT_S = 0.1
"""Event wait timeout on a static screen, so that progress bars still update."""
_GIL_SWITCH_INTERVAL_S = 0.0002
"""Each OpenGL or Pillow call releases the GIL to the compile thread, which holds it 5 ms by default."""
_TERMINATION_SIGNALS = [
    member for member in signal.Signals if member.name in ("SIGTERM", "SIGHUP", "SIGBREAK")
]
"""Sent on shutdown, on terminal close and on Ctrl+Break."""


def run_game(
    show_first_screen: Callable[[Game], None],
    rules: Rules,
    record_path: Path | None,
    profile: Profile,
    overrides: Mapping[str, object],
) -> None:
    """Open the window, call `show_first_screen`, and run until the window closes or a signal arrives."""
    sys.setswitchinterval(_GIL_SWITCH_INTERVAL_S)
    window = Window()
    game = Game(window, rules, record_path, profile, overrides, Quality.get_default(window.ctx).name)
    # Scanning the compiler's objects in garbage collection would stall a frame and the room server.
    game.warm_up_task.future.add_done_callback(lambda _: gc.freeze())
    audio_output = AudioOutput(max_time_scale=max(TIME_SCALES.values()))
    received_signals = _install_signal_handlers()
    try:
        show_first_screen(game)
        _run_loop(window, game, audio_output, received_signals)
    finally:
        game.autosaver.save()  # the interpreter waits for its thread at exit
        game.recorder.save()
        game.save_profile()
        if not isinstance(sys.exception(), Exception):  # a crash must not give up the player's seat
            game.close_connection()
        window.destroy()
        audio_output.close()
    if game.recorder.error:
        raise NavalsimError(game.recorder.error)
    if received_signals:
        sys.exit(128 + received_signals[0])


def _install_signal_handlers() -> list[int]:
    """Return a list that termination signals are appended to, so that the loop can save before exiting."""
    received_signals: list[int] = []
    for signal_number in _TERMINATION_SIGNALS:
        if signal.getsignal(signal_number) is not signal.SIG_IGN:  # as under nohup
            signal.signal(signal_number, lambda number, _: received_signals.append(number))
    return received_signals


def _run_loop(window: Window, game: Game, audio_output: AudioOutput, received_signals: list[int]) -> None:
    compositor = FrameCompositor(window.ctx, Quality.from_name(game.settings.quality).limit_for_window())
    last_s, last_frame_key, visible = time.perf_counter(), None, True
    while not (window.closing or received_signals):
        events = window.poll_events(timeout_s=0 if game.screen.animating and visible else _IDLE_TIMEOUT_S)
        window.set_full_screen(game.settings.full_screen)
        game.display.key_labels = window.key_labels
        if visible := all(size := window.size):
            game.display.size, game.display.density = size, window.density
        screen = game.screen
        for event in events:
            game.handle_event(event)
        now_s = time.perf_counter()
        real_s, last_s = now_s - last_s if game.screen is screen else 0, now_s
        game.advance(real_s)

        if game.settings.quality != compositor.quality.name:
            compositor.release()
            compositor = FrameCompositor(
                window.ctx, Quality.from_name(game.settings.quality).limit_for_window()
            )
        frame, ui = game.screen.get_frame_input(), game.build_draw_list()
        volume = 0 if game.settings.muted else game.settings.volume / MAX_VOLUME
        audio_output.play(frame if game.screen.animating else None, real_s, volume)
        # Redraw a static screen only when it changes, so that menus use no CPU.
        frame_key = None if game.screen.animating else (frame, ui.size, ui.build_instances().tobytes())
        if visible and (frame_key is None or frame_key != last_frame_key or window.needs_redraw):
            compositor.draw(window.get_framebuffer(ui.size), frame, ui)
            window.present(f"{game.screen.title} - navalsim")
            last_frame_key = frame_key
