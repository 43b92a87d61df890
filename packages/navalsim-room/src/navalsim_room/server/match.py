"""One room's battle, its size limits and the log from which a client catches up. It runs in a worker."""

import contextlib
import json
import time
import zlib
from bisect import bisect_right
from collections.abc import Collection
from typing import Any

from navalsim_core import STEP_S, Battle, Command, NavalsimError, Scene, SetCommander, read_command
from navalsim_room.limits import Limits
from navalsim_room.protocol import SERVER_MESSAGES, CommandFrame, decode_message, encode_message


def parse_scene(text: str, limits: Limits) -> Scene:
    # `Scene.from_json` reports a malformed structure.
    with contextlib.suppress(json.JSONDecodeError, RecursionError, LookupError, TypeError, AttributeError):
        classes = json.loads(text, parse_int=str)["rules"]["ships"]
        _check_count("data", len(classes), "classes", limits.classes)
        for ship_class in classes.values():
            group_count = sum(len(deck.get("guns") or ()) for deck in ship_class.get("decks", {}).values())
            _check_count("data", group_count, "groups of guns in one class", limits.gun_groups)
    scene = Scene.from_json(text)
    _check_count("set-up", len(scene.setup.ships), "ships", limits.ships)
    if not scene.setup.ships:
        raise NavalsimError("the set-up has no ships; add one")
    return scene


def _check_count(section: str, count: int, noun: str, limit: int) -> None:
    if count > limit:
        raise NavalsimError(f"the {section} has {count} {noun}; keep to this server's limit of {limit}")


_PAGE_S = 20
_DIGEST_INTERVAL_S = 1
_MAX_DIGEST_CPU_FRACTION = 0.05
"""A battle whose digest costs more than this is hashed less often. Tuning guess."""


class Match:
    """The public methods are called through `Worker.call`, so their arguments and results are JSON values."""

    time_s = 0.0
    command_count = 0

    def load(self, scene_text: str, limits: dict[str, Any]) -> tuple[str, list[tuple[str, str]]]:
        """Start from a scene's set-up and rules, or raise `NavalsimError` and keep the current battle.

        Return the scene for clients, and each ship's side and commander.
        """
        self._start(scene := parse_scene(scene_text, Limits(**limits)))
        return self._battle.record().to_json(), [(ship.side, ship.commander) for ship in scene.setup.ships]

    def restart(self) -> None:
        self._start(self._scene)

    def _start(self, scene: Scene) -> None:
        self._battle = Battle(scene.setup, scene.rules)
        self._scene: Scene = scene
        self.time_s, self.command_count = 0.0, 0
        self._commanders = [ship.commander for ship in scene.setup.ships]
        self._pages: list[tuple[float, bytes]] = []  # (end time, compressed `CommandFrame`)
        self._open_page = CommandFrame(0)
        self._digest_due_s, self._digest = 0.0, ""

    def is_active(self, ship_index: int) -> bool:
        return self._battle.snapshot().ships[ship_index].active

    def submit_command(self, ship_index: int, row: list[Any]) -> float:
        """Queue a player's command, given in wire format. Return the battle time at which it applies."""
        if isinstance(command := read_command(row), SetCommander):
            raise NavalsimError("in a room, a ship changes hands when its seat is taken or given up")
        self._queue_command(ship_index, command)
        return self.time_s

    def assign_commanders(self, player_ships: Collection[int | None]) -> None:
        """Put the ships at the indices `player_ships` under players, and return the rest to their default."""
        for index, ship in enumerate(self._scene.setup.ships):
            default = "npc" if ship.commander == "player" else ship.commander
            if (commander := "player" if index in player_ships else default) != self._commanders[index]:
                self._commanders[index] = commander
                self._queue_command(index, SetCommander(commander))

    def advance(self, step_count: int, clock_s: float) -> str:
        """Run `step_count` steps, and return the encoded `CommandFrame` for the server time `clock_s`."""
        dispatch, page = self._battle.lead(step_count * STEP_S, keep=False), self._open_page
        self.time_s = dispatch.until_s
        page.commands.extend(dispatch.commands)
        page.captain_commands.extend(dispatch.captain_commands)
        if self.time_s - page.until_s >= _PAGE_S:
            text = encode_message(CommandFrame(self.time_s, page.commands, page.captain_commands))
            self._pages.append((self.time_s, zlib.compress(text.encode())))
            self._open_page = CommandFrame(self.time_s)
        if step_count:
            self._digest = ""
        digest = self._get_due_digest(clock_s)
        commands, captain_commands = list(dispatch.commands), list(dispatch.captain_commands)
        return encode_message(CommandFrame(self.time_s, commands, captain_commands, clock_s, digest))

    def read_page(self, from_s: float) -> tuple[float, str, bool]:
        """Return the end time, encoded `CommandFrame` and is-last flag of the page starting at `from_s`."""
        index = bisect_right(self._pages, from_s, key=lambda page: page[0])
        if is_last := index == len(self._pages):
            until_s, page = self.time_s, self._open_page
        else:
            until_s, compressed = self._pages[index]
            text = zlib.decompress(compressed).decode()
            if from_s == (self._pages[index - 1][0] if index else 0):
                return until_s, text, False
            page = decode_message(text, SERVER_MESSAGES)
        commands, captain_commands = (
            [row for row in rows if row[0] >= from_s] for rows in (page.commands, page.captain_commands)
        )
        return until_s, encode_message(CommandFrame(until_s, commands, captain_commands)), is_last

    def _queue_command(self, ship_index: int, command: Command) -> None:
        self._battle.command(ship_index, command)
        self.command_count += 1

    def _get_due_digest(self, clock_s: float) -> str:
        """Return "" if no digest is due. A paused battle reuses its last one."""
        if clock_s < self._digest_due_s:
            return ""
        start_s = time.thread_time()
        self._digest = self._digest or self._battle.digest()
        interval_s = (time.thread_time() - start_s) / _MAX_DIGEST_CPU_FRACTION
        self._digest_due_s = clock_s + max(_DIGEST_INTERVAL_S, interval_s)
        return self._digest
