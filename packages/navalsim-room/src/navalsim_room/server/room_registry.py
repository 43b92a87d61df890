"""Identifies each connection's client, routes it to its room, and enforces the server's limits."""

import asyncio
import contextlib
import logging
from dataclasses import asdict
from http import HTTPStatus
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from weakref import WeakSet

from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response

from navalsim_core import NavalsimError
from navalsim_room import protocol
from navalsim_room.limits import Limits, TokenBucket
from navalsim_room.protocol import (
    EXTENSION_REQUESTS,
    GREETINGS,
    REQUESTS,
    DisconnectError,
    End,
    HostRequest,
    JoinRequest,
    checked_name,
    decode_message,
)
from navalsim_room.server.match import Match
from navalsim_room.server.members import Member, create_seats, matches_secret
from navalsim_room.server.peer import Peer
from navalsim_room.server.room import Room
from navalsim_room.server.worker import Worker, WorkerLauncher

_IPV6_PREFIX_LENGTH = 64
"""One subscriber controls at least a network of this size."""


def get_client_address(peer_host: str, forwarded_for: list[str]) -> str:
    """Return the address that the per-address limits count.

    Only a proxy on loopback is trusted, and only for the last `X-Forwarded-For` entry, which it wrote itself.
    """
    address = _parse_address(peer_host)
    if address.is_loopback and forwarded_for:
        with contextlib.suppress(ValueError):
            address = _parse_address(forwarded_for[-1].rpartition(",")[2].strip())
    if address.version == 4:
        return str(address)
    return str(IPv6Network((int(address), _IPV6_PREFIX_LENGTH), strict=False))


def reject_web_pages(connection: ServerConnection, request: Request) -> Response | None:
    """Stop a web page from using a server on its reader's machine or network.

    Some client libraries send the server's own address as `Origin`. A page can do so too, by DNS rebinding,
    but it cannot change its browser's `User-Agent`.
    """
    origins, hosts, agents = map(request.headers.get_all, ("Origin", "Host", "User-Agent"))
    is_same_origin = [origin.partition("://")[2].lower() for origin in origins] == [*map(str.lower, hosts)]
    if not origins or (is_same_origin and not any(agent.startswith("Mozilla/") for agent in agents)):
        return None
    return connection.respond(
        HTTPStatus.FORBIDDEN,
        "This server refuses web pages. Send no Origin header, or one that matches the Host header.\n",
    )


def _parse_address(text: str) -> IPv4Address | IPv6Address:
    address = ip_address(text)
    return getattr(address, "ipv4_mapped", None) or address


_LOG = logging.getLogger(__name__)
_RESYNC_REQUESTS = (protocol.DesyncReport, protocol.RestartRequest, protocol.SetupRequest)
_RESYNC_BURST_FRACTION = 1 / 4
"""The cost of a request that has the whole battle resent, as a fraction of `Limits.burst`."""


class RoomRegistry:
    def __init__(self, limits: Limits, launcher: WorkerLauncher) -> None:
        self._limits, self._launcher = limits, launcher
        self._rooms: list[Room] = []
        self._workers: WeakSet[Worker] = WeakSet()
        self._connection_addresses: list[str] = []
        self._loading_addresses: list[str] = []  # one for each room that is being created

    async def handle_connection(self, socket: ServerConnection) -> None:
        assert socket.request
        forwarded_for, limits = socket.request.headers.get_all("X-Forwarded-For"), self._limits
        peer = Peer(socket, get_client_address(socket.remote_address[0], forwarded_for), limits.silent_s)
        addresses = self._connection_addresses
        try:
            _check_capacity(
                "connections", addresses, peer.address, limits.connections, limits.connections_per_address
            )
            addresses.append(peer.address)
            try:
                await self._handle_requests(peer, *await self._handle_greeting(peer))
            finally:
                addresses.remove(peer.address)
        except DisconnectError as error:
            peer.close(error.end)
        except NavalsimError as error:
            peer.close(End("refused", str(error)))
        except ConnectionClosed:
            pass
        except Exception:  # tell the client, so that it does not assume a network failure
            _LOG.exception("Failed to handle a client's message.")
            peer.close(End("failed", "the server could not deal with this client's last message"))
        with contextlib.suppress(ConnectionClosed):
            async for _ in socket:  # unread messages would delay the close, and could lose the reason
                await asyncio.sleep(0)

    def close(self) -> None:
        for room in self._rooms:
            room.close(End("stopped", "the server has been stopped"))
        for worker in self._workers:  # including those still loading
            worker.close()

    async def _handle_greeting(self, peer: Peer) -> tuple[Room, Member]:
        try:
            async with asyncio.timeout(self._limits.silent_s):
                greeting: HostRequest | JoinRequest = decode_message(await peer.socket.recv(), GREETINGS)
        except TimeoutError:
            raise DisconnectError("idle", f"send host or join within {self._limits.silent_s:g} s") from None
        name = checked_name(greeting.name)
        if isinstance(greeting, HostRequest):
            room = await self._create_room(greeting.scene, peer.address)
            room.connect(member := room.add_host(name, peer.address), peer)
        else:
            room, member = self._find_seat(greeting) or self._add_member(greeting.key, name, peer.address)
            room.connect(member, peer, greeting.fight, greeting.until_s)
        return room, member

    async def _create_room(self, scene_text: str, address: str) -> Room:
        limits = self._limits
        self._select_evictions(address)
        self._loading_addresses.append(address)
        with contextlib.ExitStack() as on_failure:
            try:
                worker = await self._launcher.start_worker()
                self._workers.add(worker)
                on_failure.callback(worker.close)
                scene_text, ships = await worker.call(Match.load, scene_text, asdict(limits))
            finally:
                self._loading_addresses.remove(address)
            for room in self._select_evictions(address):
                room.close(End("full", "the room was closed to make way for its host's next"))
            on_failure.pop_all()
        self._rooms.append(room := Room(worker, scene_text, create_seats(ships), limits, address))
        return room

    def _select_evictions(self, address: str) -> list[Room]:
        """Return the abandoned rooms of `address` that must close for it to open another, or raise `full`."""
        self._rooms, limits = [room for room in self._rooms if room.members], self._limits
        own_rooms = [room for room in self._rooms if room.address == address]
        abandoned = [room for room in own_rooms if not room.members.peers]
        occupied = [room.address for room in self._rooms if room not in abandoned] + self._loading_addresses
        spare_count = _check_capacity("rooms", occupied, address, limits.rooms, limits.rooms_per_address)
        abandoned.sort(key=lambda room: (room.started, room.active_at), reverse=True)
        return abandoned[spare_count - 1 :]

    def _find_seat(self, greeting: JoinRequest) -> tuple[Room, Member] | None:
        """`token` reclaims any seat. `saved_tokens` reclaim only a disconnected one in the room of `key`."""
        for room in self._rooms:
            for member in room.members:
                if matches_secret([member.token], greeting.token):
                    return room, member
        if greeting.token:
            raise DisconnectError(
                "token", "the server no longer keeps that seat; join again with an invitation"
            )
        saved_tokens = greeting.saved_tokens[: protocol.MAX_SAVED_TOKENS]
        for room in self._rooms:
            if saved_tokens and matches_secret(room.keys, greeting.key):
                for member in sorted(room.members, key=lambda member: member.ship is None):
                    if not member.peer and matches_secret(saved_tokens, member.token):
                        return room, member
        return None

    def _add_member(self, key: str, name: str, address: str) -> tuple[Room, Member]:
        for room in self._rooms:
            if room.members and matches_secret([room.keys[-1]], key):
                return room, room.members.add(name, address)
        raise DisconnectError("key", "no room here has that key; ask the host for a new invitation")

    async def _handle_requests(self, peer: Peer, room: Room, member: Member) -> None:
        limits = self._limits
        rate_limit = TokenBucket(limits.messages_a_second, limits.burst)
        request_types = REQUESTS | EXTENSION_REQUESTS if peer.has_extension else REQUESTS
        try:
            async for text in peer.socket:
                if peer.ended:
                    return
                request = _decode_request(text, request_types, limits.message_bytes)
                cost = limits.burst * _RESYNC_BURST_FRACTION if isinstance(request, _RESYNC_REQUESTS) else 1
                if rate_limit.consume(cost):
                    raise DisconnectError("flood", f"keep to {limits.messages_a_second:g} messages a second")
                await room.handle_request(member, peer, request)
        finally:
            room.disconnect(member, peer)


def _decode_request(text: str | bytes, request_types: dict[str, type], max_bytes: int) -> protocol.Request:
    """Parse `text` as one of `request_types`. Only a `SetupRequest` may exceed `max_bytes`."""
    if len(text.encode() if isinstance(text, str) else text) <= max_bytes:
        request: protocol.Request = decode_message(text, request_types)
        return request
    setup_types = {name: cls for name, cls in request_types.items() if cls is protocol.SetupRequest}
    with contextlib.suppress(DisconnectError):
        setup_request: protocol.SetupRequest = decode_message(text, setup_types)
        return setup_request
    raise DisconnectError("oversized", f"keep each message to {max_bytes:,} bytes")


def _check_capacity(noun: str, addresses: list[str], address: str, limit: int, address_limit: int) -> int:
    """Return how many more `address` may have, given one entry in `addresses` for each in use. Raise if 0."""
    if len(addresses) >= limit:
        raise DisconnectError("full", f"the server has its limit of {limit} {noun}; try later")
    if (own_count := addresses.count(address)) >= address_limit:
        raise DisconnectError(
            "full", f"this address has the server's limit of {address_limit} {noun}; close one"
        )
    return min(limit - len(addresses), address_limit - own_count)
