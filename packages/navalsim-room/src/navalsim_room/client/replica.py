"""The client's copy of the room's battle, verified against the server's digests."""

import math
from collections import deque

from navalsim_core import STEP_S, Battle, Dispatch, Scene
from navalsim_room.protocol import CommandFrame

_MAX_STEPS_PER_POLL = 400


class Replica:
    def __init__(self, match_number: int, scene_text: str) -> None:
        scene = Scene.from_json(scene_text)
        self.match_number = match_number
        self.battle = Battle(scene.setup, scene.rules)
        self.before = self.after = self.battle.snapshot()
        self.time_s = 0.0
        """The display time, between `before` and `after`."""
        self.received_until_s = 0.0
        self.last_verified: tuple[float, str] | None = None
        """The time and value of the last server digest that matched."""
        self.desynced = False
        self._digests: deque[tuple[float, str]] = deque()

    def queue_frame(self, frame: CommandFrame) -> None:
        self.battle.follow(Dispatch(frame.until_s, frame.commands, frame.captain_commands))
        self.received_until_s = frame.until_s
        if frame.digest:
            self._digests.append((frame.until_s, frame.digest))

    def apply_frame(self, frame: CommandFrame) -> None:
        self.queue_frame(frame)
        self._run_to_step(_to_step(self.received_until_s))
        self.before = self.after = self.battle.snapshot()
        self.time_s = self.battle.time_s

    def advance_to(self, time_s: float) -> None:
        """Simulate toward `time_s`, by at most `_MAX_STEPS_PER_POLL` steps, up to `received_until_s`."""
        current_step = _to_step(self.battle.time_s)
        target_step = min(
            math.ceil(round(time_s / STEP_S, 6)),
            _to_step(self.received_until_s),
            current_step + _MAX_STEPS_PER_POLL,
        )
        if target_step > current_step:
            self._run_to_step(target_step - 1)
            self.before = self.after if target_step == current_step + 1 else self.battle.snapshot()
            self._run_to_step(target_step)
            self.after = self.battle.snapshot()
        else:
            self._run_to_step(current_step)
        self.time_s = min(max(time_s, self.time_s), self.after.time_s)

    def _run_to_step(self, step: int) -> None:
        battle = self.battle
        while self._digests and _to_step(self._digests[0][0]) <= step:
            at_s, digest = self._digests.popleft()
            battle.run(max(0, at_s - battle.time_s))
            if battle.digest() == digest:
                self.last_verified = at_s, digest
            else:
                self.desynced = True
        if step > _to_step(battle.time_s):
            battle.run(step * STEP_S - battle.time_s)


def _to_step(time_s: float) -> int:
    return round(time_s / STEP_S)
