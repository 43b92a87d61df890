"""Seekable playback of a record."""

import math
from bisect import bisect

import numpy as np

from navalsim_core import Battle, History, Scene, SetCommander
from navalsim_view.session.background_task import ProgressCallback
from navalsim_view.session.local import LocalSession

_MIN_FORK_INTERVAL_S = 15
_MAX_FORKS = 400
_MIN_RAKING_HITS = 3


class Playback:
    """Simulates a scene once and keeps periodic forks. A seek resumes from the latest earlier fork."""

    def __init__(self, scene: Scene, on_progress: ProgressCallback = lambda _: None) -> None:
        self.scene = scene
        self.divergence_time_s: float | None = None
        """Time of the first checkpoint that does not match, as can happen under another release, or None."""
        self.release = scene.release
        """The release that replays the record exactly."""
        self._forks: list[Battle] = []
        battle = Battle.replay(scene, check_pins=False)
        checkpoints = {checkpoint.at_s: checkpoint for checkpoint in scene.pins}
        interval_s = max(_MIN_FORK_INTERVAL_S, math.ceil(scene.duration_s / _MAX_FORKS))
        fork_times_s = range(0, int(scene.duration_s) + 1, interval_s)
        for time_s in sorted({*fork_times_s, *checkpoints, scene.duration_s}):
            battle.run(seconds=max(time_s - battle.time_s, 0))
            if time_s % interval_s == 0:
                self._forks.append(battle.fork())
            checkpoint = checkpoints.get(time_s)
            if checkpoint and self.divergence_time_s is None and not battle.meets(checkpoint):
                self.divergence_time_s = time_s
            on_progress(time_s / max(scene.duration_s, 1))
        self.duration_s = battle.time_s
        """The scene's duration, rounded to a whole step."""
        self.marks = _find_marks(battle.history())

    def seek(self, time_s: float) -> LocalSession:
        """Return a session at `time_s`, clamped to the record's duration."""
        time_s = min(max(time_s, 0), self.duration_s)
        battle = self._forks[bisect(self._forks, time_s, key=lambda fork: fork.time_s) - 1].fork()
        battle.run(seconds=time_s - battle.time_s)
        return LocalSession(battle)


def _find_marks(history: History) -> tuple[tuple[float, str], ...]:
    """Return the time and kind of each `rake` (one per broadside), then each `mast-down` and `strike`."""
    events = history.events
    raking = events["raking"]
    _, first_rows, hit_counts = np.unique(events["broadside"][raking], return_index=True, return_counts=True)
    times_s = {"rake": events["time_s"][raking][first_rows[hit_counts >= _MIN_RAKING_HITS]]}
    times_s |= {kind: events["time_s"][events["kind"] == kind] for kind in ("mast-down", "strike")}
    return tuple((time_s, kind) for kind, column in times_s.items() for time_s in column.tolist())


def take_command(session: LocalSession, ship_index: int) -> LocalSession:
    """Fork `session`, discard its queued commands, and make `ship_index` the only player ship."""
    battle = session.battle.fork()
    battle.drop_queued()
    for ship in session.state.snapshot.ships:
        if ship.commander == "player" and ship.index != ship_index:
            battle.command(ship.index, SetCommander("npc"))
    battle.command(ship_index, SetCommander("player"))
    battle.step()
    return LocalSession(battle)
