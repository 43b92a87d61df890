"""Reads scenes from TOML or JSON, which have the same keys, and writes them as JSON."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from attrs import Factory, asdict, evolve, fields_dict, frozen

from navalsim_core.battle.commands import COMMAND_NAMES, COMMAND_TYPES, SetCommander
from navalsim_core.battle.scene.captain_commands import CaptainCommands, format_json_rows, rows_to_table
from navalsim_core.battle.scene.entries import CameraKey, Pin, Reseed, Stretch, TimedCommand, validate_time
from navalsim_core.battle.setup.conditions import Conditions
from navalsim_core.battle.setup.setup import Setup, ShipSetup
from navalsim_core.battle.setup.spawn import prune_rules
from navalsim_core.errors import NavalsimError
from navalsim_core.files.atomic_write import write_atomically
from navalsim_core.files.converter import CONVERTER, check_keys, structure_data
from navalsim_core.files.reader import MAX_TOML_BYTES, migrate_content, parse_json, parse_toml, read_text
from navalsim_core.rules.loading.overlays import LAUNCH
from navalsim_core.rules.rules import Rules, parse_ruleset
from navalsim_core.sim.enums import to_steps
from navalsim_core.validation import parse_choice
from navalsim_core.version import SIM

MAX_ROWS = {
    "ships": 128,
    "commands": 500_000,
    "reseeds": 10_000,
    "camera": 10_000,
    "stretches": 10_000,
    "pins": 10_000,
}

MAX_CAPTAIN_COMMANDS = 2_000_000
_MAX_JSON_BYTES = 100_000_000
_OMITTED_IF_EMPTY = ("places_only", "officers")


def _migrate_to_format_2(scene: dict[str, Any]) -> dict[str, Any]:
    """Mark pins as `places_only`, because 0.1's digest covered other fields, such as captain state."""
    if not (pins := scene.get("pins")) or not isinstance(pins, list):
        return scene
    migrated = [{**pin, "places_only": True} if isinstance(pin, dict) else pin for pin in pins]
    return {**scene, "pins": migrated, "release": "0.1.0"}


MIGRATIONS = (_migrate_to_format_2,)
FORMAT = len(MIGRATIONS) + 1


@frozen
class SavedCaptains:
    until_s: float
    basis: str
    rows: list[Any]


@frozen(kw_only=True)
class SceneFile:
    link: str | None = None
    seed: int | None = None
    ruleset: str | None = None
    conditions: Conditions | None = None
    ships: list[ShipSetup] | None = None
    duration_s: float
    commands: list[TimedCommand] = Factory(list)
    reseeds: list[Reseed] = Factory(list)
    captain_commands: SavedCaptains | None = None
    camera: list[CameraKey] = Factory(list)
    stretches: list[Stretch] = Factory(list)
    sim: int | None = None
    release: str | None = None
    pins: list[Pin] = Factory(list)
    rules: dict[str, Any] | None = None


def read_scene_file(path: Path, rules: Rules | None) -> dict[str, Any]:
    """Read the file at `path`, and return keyword arguments for `Scene`."""
    return parse_scene(_parse_file(path), path, rules)


def parse_scene(content: Any, path: object, rules: Rules | None = None) -> dict[str, Any]:
    """Convert parsed JSON or TOML `content` to keyword arguments for `Scene`. Errors start with `path`."""
    data = migrate_content(content, MIGRATIONS, path)
    with prefix_errors(path):
        check_row_counts(data)
    file = structure_data(data, SceneFile, path)
    with prefix_errors(f"{path}: duration_s"):
        validate_time(file.duration_s)
    with prefix_errors(f"{path}: ruleset"):
        ruleset = parse_ruleset(file.ruleset or LAUNCH)
    if rules is None and file.rules is not None:
        with prefix_errors(f"{path}: rules"):
            rules = Rules(file.rules, ruleset, _saved=True)  # never merged with this release's data
    with prefix_errors(f"{path}: {'link' if file.ships is None else 'ships'}"):
        setup = (
            _setup_from_link(file, rules) if file.ships is None else _setup_from_ships(file, data["ships"])
        )
    with prefix_errors(f"{path}: captain_commands"):
        captain_commands = _read_captain_commands(file, len(setup.ships))
    copied_fields = ("duration_s", "commands", "reseeds", "camera", "stretches", "sim", "release", "pins")
    return {
        "setup": setup,
        "rules": rules,
        "captain_commands": captain_commands,
        **{name: getattr(file, name) for name in copied_fields},
    }


def write_scene_file(path: Path, scene: Mapping[str, Any]) -> None:
    if _is_toml(path):
        raise NavalsimError(f"{path}: a scene is saved as JSON; end its name with .json")
    with prefix_errors(path):
        text = format_scene_json(scene)
    with write_atomically(path) as temporary_path:
        temporary_path.write_text(text, encoding="utf-8", newline="\n")


def format_scene_json(scene: Mapping[str, Any]) -> str:
    """Serialize the `Scene` fields in `scene` as JSON with one list item per line, for readable diffs."""
    setup, rules = scene["setup"], scene["rules"]
    if rules and not rules._saved:
        rules = prune_rules(setup, rules)
    content = {
        "format": FORMAT,
        "sim": scene["sim"],
        "release": scene["release"],
        "seed": setup.seed,
        "ruleset": None if setup.ruleset == LAUNCH else setup.ruleset,
        "conditions": _to_sparse_dict(setup.conditions) or None,
        "duration_s": scene["duration_s"],
        "ships": [_to_sparse_dict(ship) for ship in setup.ships],
        "commands": [
            {
                "at_s": entry.at_s,
                "ship": entry.ship,
                "command": COMMAND_NAMES[type(entry.command)],
                **asdict(entry.command),
            }
            for entry in scene["commands"]
        ],
        "reseeds": [asdict(entry) for entry in scene["reseeds"]] or None,
        **{name: [_to_sparse_dict(part) for part in scene[name]] for name in ("camera", "stretches", "pins")},
        "rules": rules and rules._tree,
    }
    members = [f'"{key}":{_encode_multiline(value)}' for key, value in content.items() if value is not None]
    if scene["captain_commands"].until_s:
        members.append(f'"captain_commands":{_format_captain_commands(scene["captain_commands"])}')
    return "{\n" + ",\n".join(members) + "\n}\n"


@contextmanager
def prefix_errors(prefix: object) -> Iterator[None]:
    """Context manager that prepends `prefix` to the message of any `NavalsimError`."""
    try:
        yield
    except NavalsimError as error:
        raise NavalsimError(f"{prefix}: {error}") from None


def check_row_counts(lists: Mapping[str, Any], limits: Mapping[str, int] = MAX_ROWS) -> None:
    for name, limit in limits.items():
        if isinstance(rows := lists.get(name), list | tuple | CaptainCommands) and len(rows) > limit:
            raise NavalsimError(f"{name}: there are {len(rows):,}; keep to the limit of {limit:,}")


def _is_toml(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def _parse_file(path: Path) -> Any:
    if _is_toml(path):
        return parse_toml(read_text(path, MAX_TOML_BYTES), path)
    text = read_text(path, _MAX_JSON_BYTES)
    if re.search(r"^ *format *=", text[:MAX_TOML_BYTES], re.MULTILINE):
        raise NavalsimError(f"{path}: is TOML, but its name does not end with .toml; rename it")
    return parse_json(text, path)


def _read_captain_commands(file: SceneFile, ship_count: int) -> CaptainCommands:
    if (saved := file.captain_commands) is None:
        return CaptainCommands()
    check_row_counts({"rows": saved.rows}, {"rows": MAX_CAPTAIN_COMMANDS})
    basis = saved.basis if file.sim == SIM else ""
    return CaptainCommands(
        rows_to_table(saved.rows, ship_count), to_steps(validate_time(saved.until_s)), basis
    )


def _format_captain_commands(commands: CaptainCommands) -> str:
    check_row_counts({"captain_commands": commands}, {"captain_commands": MAX_CAPTAIN_COMMANDS})
    rows = ",\n".join(format_json_rows(commands))
    return f'{{"until_s":{commands.until_s},"basis":"{commands._basis}","rows":[\n{rows}\n]}}'


def _setup_from_link(file: SceneFile, rules: Rules | None) -> Setup:
    if file.link is None:
        raise NavalsimError("is missing; give either a link or [[ships]]")
    setup = Setup.from_link(file.link, rules)
    if file.ruleset is not None and parse_ruleset(file.ruleset) != setup.ruleset:
        raise NavalsimError(f"names the {setup.ruleset} rules, but ruleset does not; give rules= in the link")
    if file.conditions is not None:
        if setup.conditions != Conditions():
            raise NavalsimError("gives conditions, and so does the scene; keep one")
        setup = evolve(setup, conditions=file.conditions)
    if file.seed in (None, setup.seed):
        return setup
    if "seed" in file.link.lower():
        raise NavalsimError(f"has the seed {setup.seed}, but the scene has {file.seed}; keep one")
    return evolve(setup, seed=file.seed or 0)


def _setup_from_ships(file: SceneFile, rows: list[dict[str, Any]]) -> Setup:
    """Build the set-up from `ships`. One with no `commander` is `player` if its first command needs that."""
    if file.link is not None:
        raise NavalsimError("the link names the ships too; keep one")
    first_commands = {
        entry.ship: entry.command for entry in sorted(file.commands, key=lambda entry: entry.at_s)[::-1]
    }
    commanded = {
        ship_index for ship_index, command in first_commands.items() if not isinstance(command, SetCommander)
    }
    ships = [
        evolve(ship, commander="player") if index in commanded and "commander" not in rows[index] else ship
        for index, ship in enumerate(file.ships or ())
    ]
    return Setup(ships, file.seed or 0, ruleset=file.ruleset or LAUNCH, conditions=file.conditions)


@frozen
class _CommandHeader:
    """The keys common to every row of `commands`."""

    at_s: float
    ship: int
    command: str


def _structure_timed_command(row: Any, _: object) -> TimedCommand:
    header_fields = fields_dict(_CommandHeader)
    if not isinstance(row, dict) or "command" not in row:
        raise NavalsimError(f"needs at_s, ship and a command; choose from {', '.join(COMMAND_TYPES)}")
    cls = COMMAND_TYPES[parse_choice(row["command"], COMMAND_TYPES, "command")]
    command_fields = fields_dict(cls)
    check_keys(row, header_fields | command_fields)
    header = CONVERTER.structure({key: row[key] for key in row if key in header_fields}, _CommandHeader)
    command = CONVERTER.structure({key: row[key] for key in row if key in command_fields}, cls)
    return TimedCommand(header.at_s, header.ship, command)


CONVERTER.register_structure_hook(TimedCommand, _structure_timed_command)


def _to_sparse_dict(instance: Any) -> dict[str, Any]:
    return asdict(
        instance,
        filter=lambda attribute, value: (
            value is not None and (attribute.name not in _OMITTED_IF_EMPTY or bool(value))
        ),
    )


_encode_json = json.JSONEncoder(separators=(",", ":")).encode


def _encode_multiline(value: Any) -> str:
    if value and isinstance(value, list):
        return "[\n" + ",\n".join(map(_encode_json, value)) + "\n]"
    return _encode_json(value)
