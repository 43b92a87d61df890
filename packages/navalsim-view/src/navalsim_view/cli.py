"""The `navalsim` command."""

import re
import sys
import traceback
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from navalsim_core import (
    CaptainError,
    NavalsimError,
    NavalsimWarning,
    Scene,
    Setup,
    __version__,
    load_captain,
    load_rules,
)
from navalsim_room import PORT, Invitation, checked_address, checked_name
from navalsim_view.app import loop
from navalsim_view.app.game import Game
from navalsim_view.input.settings import MAX_VOLUME
from navalsim_view.lessons import lesson
from navalsim_view.render.quality import QUALITIES
from navalsim_view.session.multiplayer.room_connection import RoomOptions
from navalsim_view.storage import recorder
from navalsim_view.storage.profile import Profile
from navalsim_view.ui.builder.builder_panel import MAX_SHIPS_PER_SIDE


def _add_common_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.version_option(__version__, prog_name="navalsim"),
        click.help_option("-h", "--help"),
        click.option("--no-shake", is_flag=True, help="Keep the camera still when you are hit."),
        click.option("--no-hints", is_flag=True, help="Give no hints in battle."),
        click.option("--mute", is_flag=True, help="Start with the sound off."),
        click.option(
            "--volume",
            metavar="N",
            type=click.IntRange(0, MAX_VOLUME),
            help="How loud the sound is.",
        ),
        click.option(
            "--quality",
            type=click.Choice(list(QUALITIES), case_sensitive=False),
            help="Of the 3D view. The default is high, or low on a software renderer.",
        ),
        click.option(
            "--profile",
            metavar="NAME",
            help="Play as this profile, which is created if it is new. The default is the last one chosen in "
            "the game. The options below override its settings for this run only.",
        ),
        click.option(
            "--data",
            metavar="DIR",
            type=click.Path(path_type=Path),
            multiple=True,
            help="Data files to lay over the game's own. Several are laid on in order. "
            "In a replay, these rules replace the record's.",
        ),
        click.option(
            "--record",
            metavar="FILE",
            type=click.Path(readable=False, path_type=Path),
            help="Save each battle: every 10 s, and when you pause or quit. No file is replaced: "
            "if fight.json exists, the next is fight-2.json.",
        ),
    ):
        command = option(command)
    return command


@click.command("navalsim")
@click.argument("link", required=False)
@click.option(
    "--captain",
    metavar="SHIP=FILE.py:NAME",
    multiple=True,
    help="Run FILE.py, and let its function NAME captain a ship. Ships count from 0, the Crown's first. "
    "Give it once for each ship.",
)
@click.option("--host", is_flag=True, help="Open a room for the battle at once, as the builder's Host does.")
@click.option("--name", help="Your name in a room. The default is your profile's name.")
@click.option(
    "--listen",
    metavar="ADDRESS",
    help="Where a room that you host listens. 0.0.0.0 lets other machines in; "
    "by default only this one can join.",
)
@click.option(
    "--port",
    metavar="N",
    type=click.IntRange(0, 65535),
    help=f"Its port. The default is {PORT} if that is free, and 0 takes any.",
)
@click.option("--server", metavar="ADDRESS", help="Host on this server, such as wss://example.org/rooms.")
@click.option(
    "--seat",
    metavar="TOKEN",
    default="",
    help="With an invitation, take the seat that has this token, even if it is connected.",
)
@_add_common_options
def play_battle(
    link: str | None,
    captain: tuple[str, ...],
    host: bool,
    seat: str,
    record: Path | None,
    data: tuple[Path, ...],
    **options: Any,
) -> None:
    """Fight an age-of-sail battle: the one in LINK, or one that you set up in the builder.

    LINK may also be an invitation to a room.

    \b
    Examples:
      navalsim
      navalsim "navalsim://battle?crown=frigate:player&cabal=brig,brig" --record fight.json
      navalsim --captain 1=examples/own_captain.py:captain
      navalsim --host --listen 0.0.0.0
      navalsim "INVITATION"
      navalsim replay fight.json
      navalsim tutorial
    """
    rules = load_rules(data)
    room_options = _parse_room_options(*map(options.pop, ("name", "server", "listen", "port")))
    invitation = Invitation.read(link) if link and Invitation.resembles(link) else None
    setup = None if link is None or invitation else Setup.from_link(link, rules)
    if seat and not invitation:
        raise NavalsimError("--seat goes back into a room; give the room's invitation too")
    if host and invitation:
        raise NavalsimError("--host opens a new room, and an invitation joins one; keep one of them")
    if captain and (host or invitation):
        raise NavalsimError("--captain: in a room, the server's captains sail the free ships; leave it out")
    captain_specs = _parse_captain_options(captain, setup)
    _validate_record_option(record, data)
    captains = {ship_index: load_captain(spec) for ship_index, spec in captain_specs.items()}

    def show_first_screen(game: Game) -> None:
        game.captains, game.room_options = captains, room_options
        if invitation:
            game.join_room(invitation, seat.strip().lower())
        elif host:
            game.open_builder(hosted_setup := setup or game.load_last_setup())
            game.host_room(hosted_setup)
        elif setup:
            game.start_battle(setup, rules)

    loop.run_game(show_first_screen, rules, record, *_open_profile(**options))


@click.command("replay")
@click.argument("file", type=click.Path(path_type=Path))
@_add_common_options
def replay_record(file: Path, record: Path | None, data: tuple[Path, ...], **options: Any) -> None:
    """Watch a record or a scene, and take command of any ship at any moment.

    \b
    Example:
      navalsim replay fight.json
    """
    rules = load_rules(data)
    scene = Scene.load(file, rules if data else None)
    if not scene.setup.ships:
        raise NavalsimError(f"{file}: ships: there is none to follow; add one")
    _validate_record_option(record, data)
    loop.run_game(lambda game: game.start_replay(scene), rules, record, *_open_profile(**options))


@click.command("tutorial")
@click.argument("name", required=False)
@_add_common_options
def run_tutorial(name: str | None, record: Path | None, data: tuple[Path, ...], **options: Any) -> None:
    """Learn to sail and fight. NAME is one of the game's lessons, or a lesson file of your own.

    \b
    Examples:
      navalsim tutorial
      navalsim tutorial rake
      navalsim tutorial my-lesson.toml
    """
    rules, paths = load_rules(data), list(lesson.list_lesson_files().values())
    if name is not None:
        first_path = lesson.find_lesson_file(name)
        paths = paths[paths.index(first_path) :] if first_path in paths else [first_path]
    lessons = [lesson.load_lesson(path, rules) for path in paths]
    _validate_record_option(record, data)
    selected = [] if name is None else lessons
    loop.run_game(lambda game: game.start_lessons(selected), rules, record, *_open_profile(**options))


SUBCOMMANDS = {"replay": replay_record, "tutorial": run_tutorial}


def _open_profile(
    profile: str | None, quality: str | None, volume: int | None, mute: bool, no_shake: bool, no_hints: bool
) -> tuple[Profile, dict[str, object]]:
    """Return the profile, and the fields of its settings that the options override."""
    overrides: dict[str, object] = {}
    if quality:
        overrides["quality"] = quality
    if volume is not None:
        overrides |= {"volume": volume, "muted": False}
    for is_given, name, value in (
        (mute, "muted", True),
        (no_shake, "shake", False),
        (no_hints, "hints", False),
    ):
        if is_given:
            overrides[name] = value
    return Profile(profile), overrides


def _parse_room_options(
    name: str | None, server: str | None, listen: str | None, port: int | None
) -> RoomOptions:
    if server is not None and (listen, port) != (None, None):
        raise NavalsimError("--listen and --port are for the game's own server; leave them out with --server")
    name = None if name is None else checked_name(name)
    return RoomOptions(name, None if server is None else checked_address(server), listen, port)


def _parse_captain_options(options: Iterable[str], setup: Setup | None) -> dict[int, str]:
    """Map ship indices to `FILE.py:NAME`. If `setup` is None, any index that the builder allows is valid."""
    specs: dict[int, str] = {}
    npc_indices = (
        [index for index, ship_setup in enumerate(setup.ships) if ship_setup.commander == "npc"]
        if setup
        else range(2 * MAX_SHIPS_PER_SIDE)
    )
    for option in options:
        if not (match := re.fullmatch(r"([0-9]{1,9})=(.+)", option)):
            raise NavalsimError(f"--captain {option!r}: give SHIP=FILE.py:NAME, such as 1=mine.py:captain")
        ship_index = int(match[1])
        if ship_index not in npc_indices:
            raise NavalsimError(
                f"--captain {option}: there is no npc ship {ship_index}; choose from {list(npc_indices)}"
            )
        if ship_index in specs:
            raise NavalsimError(
                f"--captain {option}: ship {ship_index} already has {specs[ship_index]}; keep one"
            )
        specs[ship_index] = match[2]
    return specs


def _validate_record_option(record: Path | None, data: Iterable[Path]) -> None:
    """Raise if `record` is unusable, or is a file in `data` that `load_rules` can read."""
    if record:
        paths = (path for directory in data for pattern in ("*", "*/*") for path in directory.glob(pattern))
        recorder.validate_record_path(record, [path for path in paths if path.suffix.lower() == ".json"])


def _find_first_positional(args: list[str]) -> int | None:
    """Return the index of the first of `args` that is neither an option nor an option's value."""
    options = (option for option in play_battle.params if isinstance(option, click.Option))
    value_options = {name for option in options if not option.is_flag for name in option.opts}
    indices = iter(range(len(args)))
    for index in indices:
        if args[index] in value_options:
            next(indices, None)
        elif not args[index].startswith("-"):
            return index
    return None


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    click.echo(f"navalsim: warning: {message}", err=True)


def main() -> None:
    args, command, prog_name = sys.argv[1:], play_battle, "navalsim"
    if (index := _find_first_positional(args)) is not None and args[index] in SUBCOMMANDS:
        name = args.pop(index)
        command, prog_name = SUBCOMMANDS[name], f"navalsim {name}"
    try:
        with warnings.catch_warnings(action="default", category=NavalsimWarning):
            warnings.showwarning = _show_warning
            command(args, prog_name=prog_name)
    except NavalsimError as error:
        if isinstance(error, CaptainError) and error.__cause__:
            traceback.print_exception(error.__cause__)
        sys.exit(f"navalsim: {error}")
