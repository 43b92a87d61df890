"""`Scene`, a serializable battle that is either written by hand or recorded from play."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any, Self

from attrs import asdict, evolve, field, frozen

from navalsim_core.battle.commands import SetCommander, Signal
from navalsim_core.battle.engine.command_log import CommandLog, LoggedCommand, LoggedReseed
from navalsim_core.battle.engine.engine import Engine
from navalsim_core.battle.permissions import get_command_error
from navalsim_core.battle.scene import serialization
from navalsim_core.battle.scene.captain_commands import CaptainCommands
from navalsim_core.battle.scene.checkpoints import create_checkpoint, hash_battle_inputs, matches_checkpoint
from navalsim_core.battle.scene.entries import CameraKey, Pin, Reseed, Stretch, TimedCommand, validate_time
from navalsim_core.battle.scene.resimulator import Resimulator
from navalsim_core.battle.setup.setup import Setup
from navalsim_core.battle.setup.spawn import get_captain_stats, get_ship_template
from navalsim_core.errors import NavalsimError, emit_warning, quote_value
from navalsim_core.files.reader import parse_json
from navalsim_core.rules.rules import Rules, resolve_rules
from navalsim_core.sim.enums import to_steps
from navalsim_core.validation import (
    parse_items,
    parse_path,
)
from navalsim_core.version import SIM, VERSION


def _validate_captain_commands(rows: CaptainCommands | tuple[()]) -> CaptainCommands:
    if isinstance(rows, CaptainCommands):
        return rows
    if isinstance(rows, list | tuple) and not rows:
        return CaptainCommands()
    raise NavalsimError(
        f"captain_commands must be those of a record, or () for none, not {quote_value(rows)}"
    )


def _validate_release(text: str | None) -> str | None:
    if text is None or (isinstance(text, str) and re.fullmatch(r"[0-9A-Za-z.+!-]{1,40}", text)):
        return text
    raise NavalsimError(f'release must be a version such as "{VERSION}", not {quote_value(text)}')


def _parse_commands(values: Iterable[TimedCommand]) -> tuple[TimedCommand, ...]:
    return parse_items(values, TimedCommand, "commands")


def _parse_reseeds(values: Iterable[Reseed]) -> tuple[Reseed, ...]:
    return parse_items(values, Reseed, "reseeds")


def _parse_camera(values: Iterable[CameraKey]) -> tuple[CameraKey, ...]:
    return parse_items(values, CameraKey, "camera")


def _parse_stretches(values: Iterable[Stretch]) -> tuple[Stretch, ...]:
    return parse_items(values, Stretch, "stretches")


def _parse_pins(values: Iterable[Pin]) -> tuple[Pin, ...]:
    return parse_items(values, Pin, "pins")


@frozen(repr=False, kw_only=True)
class Scene:
    """A set-up, timed commands and camera directions. `Battle.replay` simulates it.

    A record, from `Battle.record`, is a scene that also holds its rules, its captain commands and a
    checkpoint (`Pin`) every 10 s. Each list is sorted by time, and simultaneous commands keep their order.
    """

    setup: Setup
    duration_s: float = field(converter=validate_time)
    commands: tuple[TimedCommand, ...] = field(default=(), converter=_parse_commands)
    reseeds: tuple[Reseed, ...] = field(default=(), converter=_parse_reseeds)
    captain_commands: CaptainCommands = field(default=CaptainCommands(), converter=_validate_captain_commands)
    """Discarded if `setup`, `rules`, `commands` or `reseeds` is replaced, so that live captains run."""
    camera: tuple[CameraKey, ...] = field(default=(), converter=_parse_camera)
    stretches: tuple[Stretch, ...] = field(default=(), converter=_parse_stretches)
    rules: Rules | None = None
    """None means the built-in rules of the release that replays the scene."""
    sim: int | None = None
    """The simulation version that created `pins`. A record replays exactly under the same version."""
    release: str | None = field(default=None, converter=_validate_release)
    """The navalsim release that created `pins`. That release always replays the scene exactly."""
    pins: tuple[Pin, ...] = field(default=(), converter=_parse_pins)

    def __attrs_post_init__(self) -> None:
        serialization.check_row_counts({name: getattr(self, name) for name in _SORT_KEYS})
        # Validate before sorting, so that row indices in errors match the file.
        for check in (_check_ships, _check_times, _check_indices, _check_permissions, _check_stretches):
            check(self)
        for name, sort_key in _SORT_KEYS.items():
            object.__setattr__(self, name, tuple(sorted(getattr(self, name), key=sort_key)))
        object.__setattr__(self, "captain_commands", self._filter_captain_commands())

    @classmethod
    def load(cls, path: str | os.PathLike[str], rules: Rules | None = None) -> Self:
        """Load `path` as TOML if it ends in `.toml`, else as JSON. `rules` replace any stored in the file."""
        arguments = serialization.read_scene_file(parse_path(path, "a scene's file"), rules)
        with serialization.prefix_errors(path):
            return cls(**arguments)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the scene to `path` atomically as JSON, with only the data that its battle uses."""
        serialization.write_scene_file(parse_path(path, "a scene's file"), asdict(self, recurse=False))

    @classmethod
    def from_json(cls, text: str) -> Self:
        """Parse `text` in the format of `to_json`, with the same validation as `load`."""
        if not isinstance(text, str):
            raise NavalsimError(f"from_json needs a scene's text, not {quote_value(text)}")
        arguments = serialization.parse_scene(parse_json(text, "the scene"), "the scene")
        with serialization.prefix_errors("the scene"):
            return cls(**arguments)

    def to_json(self) -> str:
        """Return the JSON text that `save` writes."""
        return serialization.format_scene_json(asdict(self, recurse=False))

    def pinned(self, times_s: Iterable[float]) -> Self:
        """Simulate the scene, and return a copy with new checkpoints at `times_s`."""
        times_s = sorted(map(validate_time, times_s))
        pins = [
            evolve(create_checkpoint(engine), at_s=at_s)
            for at_s, engine in zip(times_s, self._simulate_to(times_s), strict=True)
        ]
        return evolve(self, sim=SIM, release=VERSION, pins=pins)

    def first_difference_s(self) -> float | None:
        """Simulate the scene, and return the time of the first checkpoint that differs, or None."""
        pairs = zip(self.pins, self._simulate_to(pin.at_s for pin in self.pins), strict=True)
        return next((pin.at_s for pin, engine in pairs if not matches_checkpoint(engine, pin)), None)

    def _warn_if_divergent(self) -> None:
        """Warn if another release pinned this scene and this release misses one of its pins."""
        if self.sim == SIM and (self.release == VERSION or self.captain_commands._until_step):
            return  # pinned by this release, or a record, which its own `sim` replays exactly
        if (time_s := self.first_difference_s()) is not None:
            fix = f"release {self.release} replays it exactly" if self.release else "pin the scene again"
            emit_warning(f"this replay differs from the pinned battle by {time_s:g} s; {fix}")

    def _create_command_log(self) -> CommandLog:
        entries = [LoggedCommand(to_steps(entry.at_s), entry.ship, entry.command) for entry in self.commands]
        reseeds = [LoggedReseed(to_steps(entry.at_s), entry.seed) for entry in self.reseeds]
        recorded = self.captain_commands
        return CommandLog(entries, 0, recorded._table, recorded._until_step, reseeds=reseeds)

    def _simulate_to(self, times_s: Iterable[float]) -> Iterator[Engine]:
        resimulator = Resimulator(self.setup, resolve_rules(self.rules), self._create_command_log())
        return (resimulator.run_to(to_steps(time_s)) for time_s in times_s)

    def _filter_captain_commands(self) -> CaptainCommands:
        """Return `captain_commands` if their input hash matches or is blank (another `sim`), else empty."""
        commands = self.captain_commands
        if not commands._until_step:
            return CaptainCommands()
        log = self._create_command_log()
        basis = hash_battle_inputs(self.setup, resolve_rules(self.rules), log.entries, log.reseeds)
        matches = commands._basis in ("", basis)
        return CaptainCommands(commands._table, commands._until_step, basis) if matches else CaptainCommands()

    def __repr__(self) -> str:
        return f"<Scene of {len(self.setup.ships)} ships for {self.duration_s:g} s, seed {self.setup.seed}>"


_SORT_KEYS: dict[str, Any] = {
    "commands": lambda entry: entry.at_s,
    "reseeds": lambda entry: entry.at_s,
    "camera": lambda entry: (entry.at_s, entry.arrive == "cut"),  # a cut sorts after the key it ends
    "stretches": lambda entry: entry.from_s,
    "pins": lambda entry: entry.at_s,
}


def _iter_fields(scene: Scene, **fields_by_list: tuple[str, ...]) -> Iterator[tuple[str, int, str, Any]]:
    """Yield (list name, index, field name, value) for each non-None field in `fields_by_list`."""
    for list_name, fields in fields_by_list.items():
        for index, entry in enumerate(getattr(scene, list_name)):
            for name in fields:
                if (value := getattr(entry, name)) is not None:
                    yield list_name, index, name, value


def _check_ships(scene: Scene) -> None:
    if not isinstance(scene.setup, Setup):
        raise NavalsimError(
            f"a Scene needs a Setup, such as Setup.from_link(...), not {quote_value(scene.setup)}"
        )
    rules = resolve_rules(scene.rules).under(scene.setup.ruleset)
    for index, ship in enumerate(scene.setup.ships):
        with serialization.prefix_errors(f"ships[{index}]"):
            get_ship_template(ship, rules)
            get_captain_stats(ship, rules)


def _check_times(scene: Scene) -> None:
    """Reject times after `duration_s`. Pins are exempt, so that a shortened scene still loads."""
    for list_name, index, name, time_s in _iter_fields(
        scene, commands=("at_s",), reseeds=("at_s",), camera=("at_s",), stretches=("to_s",)
    ):
        if time_s > scene.duration_s:
            raise NavalsimError(
                f"{list_name}[{index}].{name}: {time_s:g} s is past the end at {scene.duration_s:g} s; "
                "make it earlier or raise duration_s"
            )


def _check_indices(scene: Scene) -> None:
    ship_count = len(scene.setup.ships)
    for list_name, index, name, ship_index in _iter_fields(
        scene, commands=("ship",), camera=("follow", "chase", "look_at")
    ):
        if ship_index >= ship_count:
            hint = f"choose from 0 to {ship_count - 1}" if ship_count else "add ships"
            raise NavalsimError(f"{list_name}[{index}].{name}: there is no ship {ship_index}; {hint}")


def _check_permissions(scene: Scene) -> None:
    commanders = [ship.commander for ship in scene.setup.ships]
    for index, entry in sorted(enumerate(scene.commands), key=lambda pair: pair[1].at_s):
        error = get_command_error(scene.setup, commanders, entry.ship, entry.command)
        # In a record, another player ship may have become the flagship when the first one struck.
        is_inherited_signal = (
            scene.rules and isinstance(entry.command, Signal) and commanders[entry.ship] == "player"
        )
        if error and not is_inherited_signal:
            raise NavalsimError(f"commands[{index}].ship: {error}")
        if isinstance(entry.command, SetCommander):
            commanders[entry.ship] = entry.command.commander


def _check_stretches(scene: Scene) -> None:
    sorted_stretches = sorted(enumerate(scene.stretches), key=lambda pair: pair[1].from_s)
    for (previous_index, previous), (index, stretch) in pairwise(sorted_stretches):
        if stretch.from_s < previous.to_s:
            raise NavalsimError(
                f"stretches[{index}].from_s: overlaps stretches[{previous_index}]; "
                f"start it at {previous.to_s:g} or later"
            )
