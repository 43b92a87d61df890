"""A room's players and watchers, connected or not."""

import itertools
import secrets
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from navalsim_room.limits import Limits, TokenBucket
from navalsim_room.protocol import LONGEST_NAME, DisconnectError, fold_name
from navalsim_room.server.peer import Peer


def generate_secret() -> str:
    return secrets.token_hex(16)


def matches_secret(candidates: Iterable[str], text: str) -> bool:
    """Return True if `text` is one of `candidates`. Each comparison takes constant time."""
    return text.isascii() and any(
        candidate.isascii() and secrets.compare_digest(candidate, text) for candidate in candidates
    )


class Seat(NamedTuple):
    """One ship of a set-up. `side_index` counts only the ships of `side`."""

    side: str
    side_index: int
    commander: str


def create_seats(ships: Iterable[tuple[str, str]]) -> list[Seat]:
    """Return a `Seat` for each (side, commander) pair in `ships`."""
    counters = defaultdict[str, Iterator[int]](itertools.count)
    return [Seat(side, next(counters[side]), commander) for side, commander in ships]


def find_player_ship(seats: Sequence[Seat]) -> int | None:
    return next((index for index, seat in enumerate(seats) if seat.commander == "player"), None)


@dataclass(eq=False)
class Member:
    id: int
    name: str
    address: str
    chat_rate_limit: TokenBucket
    token: str = field(default_factory=generate_secret)
    ship: int | None = None
    peer: Peer | None = None
    disconnected_at: float = 0


class MemberList(list[Member]):
    """In order of joining."""

    def __init__(self, limits: Limits) -> None:
        self._limits, self._ids = limits, itertools.count(1)

    @property
    def peers(self) -> list[Peer]:
        return [member.peer for member in self if member.peer]

    @property
    def host(self) -> Member:
        """The first connected member."""
        return next(member for member in self if member.peer)

    def add(self, name: str, address: str) -> Member:
        """Add a watcher, with a number after `name` if it is in use.

        It replaces a disconnected watcher of the same name and address, or in a full room the longest absent.
        """
        absent = [member for member in self if not member.peer and member.ship is None]
        if restarted := [member for member in absent if (member.name, member.address) == (name, address)]:
            self.remove(restarted[0])
        elif len(self) >= (capacity := self._limits.members):
            if not absent:
                raise DisconnectError("full", f"the room is full, with {capacity} people; ask its host")
            self.remove(min(absent, key=lambda member: member.disconnected_at))
        used_names = {fold_name(member.name) for member in self}
        unique_name, number = name, 1
        while fold_name(unique_name) in used_names:
            number += 1
            unique_name = f"{name[: LONGEST_NAME - len(str(number)) - 1].rstrip()} {number}"
        chat_rate_limit = TokenBucket(1 / self._limits.chat_interval_s, self._limits.chat_burst)
        self.append(member := Member(next(self._ids), unique_name, address, chat_rate_limit))
        return member

    def reassign_ships(self, old_seats: Sequence[Seat], new_seats: Sequence[Seat], host: Member) -> None:
        """Seat `host` in the player ship of `new_seats`, and each other member at its position on its side.

        A member whose position no longer exists, or is now the host's, becomes a watcher.
        """
        host_index = find_player_ship(new_seats)
        free_indices = {seat[:2]: index for index, seat in enumerate(new_seats) if index != host_index}
        for member in self:
            if member is host:
                member.ship = host_index
            elif member.ship is not None:
                member.ship = free_indices.get(old_seats[member.ship][:2])
