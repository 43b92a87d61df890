"""A room: its members' permissions, and the clock that drives its match."""

import asyncio
import functools
import logging
import time
from collections import deque
from dataclasses import asdict

from websockets.asyncio.server import broadcast

from navalsim_core import STEP_S, NavalsimError
from navalsim_room import protocol
from navalsim_room.limits import Limits, TokenBucket
from navalsim_room.protocol import CommandAck, End, Lobby, Notice, Player, encode_message
from navalsim_room.server.match import Match
from navalsim_room.server.members import (
    Member,
    MemberList,
    Seat,
    create_seats,
    find_player_ship,
    generate_secret,
)
from navalsim_room.server.peer import Peer
from navalsim_room.server.worker import WORKER_FAILED, Worker

_LOG = logging.getLogger(__name__)
_MAX_TICK_BACKLOG = 10
"""A room that falls further behind real time slows down instead of skipping ahead."""
_MAX_KEY_COUNT = 32
_CPU_BURST_S = 2
"""A room may accumulate its `core_share` for this long, and may not restart while it owes more."""
_THROTTLED = Notice("this battle is too much work for the server, so it runs slowly; lower the time scale")


@functools.lru_cache(1)
def _encode_match_start(match_number: int, scene_text: str) -> str:
    """Cached because a restart sends the scene to every member in one turn of the event loop."""
    return encode_message(protocol.MatchStart(match_number, scene_text))


class Room:
    """It ticks from its creation until it has no members, so add the host before the next `await`."""

    def __init__(
        self, worker: Worker, scene_text: str, seats: list[Seat], limits: Limits, address: str
    ) -> None:
        self.address = address
        """Of the client that created it."""
        self.keys = deque([generate_secret()], _MAX_KEY_COUNT)
        """Only the last admits new members. An earlier one still identifies the room for a saved token."""
        self.members = MemberList(limits)
        self.started = False
        self.active_at = time.monotonic()
        self._worker, self._limits = worker, limits
        self._scene_text, self._seats = scene_text, seats
        self._match_number, self._time_scale = 1, 1
        self._paused = self._lobby_changed = self._throttle_reported = False
        self._cpu_budget = TokenBucket(limits.core_share, limits.core_share * _CPU_BURST_S)
        self._charged_cpu_s = worker.cpu_s
        self._clock_task = asyncio.create_task(self._run_clock())

    def add_host(self, name: str, address: str) -> Member:
        """Add the first member, in the set-up's player ship if it has one."""
        member = self.members.add(name, address)
        member.ship = find_player_ship(self._seats)
        return member

    def connect(self, member: Member, peer: Peer, match_number: int = 0, until_s: float = 0) -> None:
        """A client that already has the current match up to `until_s` is sent only the remainder."""
        if member.peer:
            member.peer.close(End("replaced", "this seat has been taken up from another connection"))
        member.peer, self.active_at = peer, time.monotonic()
        self._update_seats()
        peer.send(protocol.Welcome(member.id, member.token))
        peer.send(self._build_lobby())
        if match_number == self._match_number and until_s <= self._worker.time_s:
            peer.start_catch_up(self._worker, from_s=until_s)
        else:
            self._send_match(peer)

    def disconnect(self, member: Member, peer: Peer) -> None:
        if member.peer is peer:
            peer.cancel_catch_up()
            member.peer, member.disconnected_at = None, time.monotonic()
            self._update_seats()

    async def handle_request(self, member: Member, peer: Peer, request: protocol.Request) -> None:
        """A well-formed request that is not permitted gets a `Notice`, and changes nothing."""
        self.active_at = time.monotonic()
        try:
            match request:
                case protocol.CommandRequest():
                    await self._submit_command(member, peer, request)
                case protocol.SelectShipRequest(ship_index):
                    await self._select_ship(member, ship_index)
                case protocol.ChatRequest(text):
                    self._relay_chat(member, text)
                case protocol.DesyncReport():
                    self._send_match(peer)
                case protocol.LeaveRequest():
                    self._remove_member(member, End("left", "you have left the room"))
                case _:
                    await self._handle_host_request(member, request)
        except NavalsimError as error:
            peer.send(Notice(str(error)))

    def close(self, end: End) -> None:
        for peer in self.members.peers:
            peer.close(end)
        self.members.clear()
        self._clock_task.cancel()
        self._worker.close()

    async def _run_clock(self) -> None:
        started_at, tick = time.perf_counter(), 0
        try:
            while self.members and not self._worker.closed:
                await asyncio.sleep(started_at + (tick + 1) * STEP_S - time.perf_counter())
                last_tick, tick = tick, max(tick + 1, int((time.perf_counter() - started_at) / STEP_S))
                if self.members.peers:  # the battle waits while nobody is connected
                    await self._tick(min(tick - last_tick, _MAX_TICK_BACKLOG), round(tick * STEP_S, 2))
                self._enforce_timeouts()
        except Exception:
            _LOG.exception("A room failed, and was closed.")
        self.close(WORKER_FAILED)

    async def _tick(self, tick_count: int, clock_s: float) -> None:
        if self.started and not self._paused and (message := self._get_limit_message()):
            self._paused = self._lobby_changed = True
            self._broadcast(Notice(message))
        if self._lobby_changed:
            self._lobby_changed = False
            self._broadcast(self._build_lobby())
        if not self.started:
            return
        is_throttled = self._charge_cpu_time() > 0 and not self._paused
        if is_throttled and not self._throttle_reported:
            self._throttle_reported = True
            self._broadcast(_THROTTLED)
        step_count = 0 if self._paused or is_throttled else tick_count * self._time_scale
        frame = await self._worker.call(Match.advance, step_count, clock_s)
        broadcast([peer.socket for peer in self.members.peers if peer.caught_up], frame)

    def _charge_cpu_time(self) -> float:
        """Charge the worker's new processor time to the budget. Return the seconds until it is repaid."""
        cost_s, self._charged_cpu_s = self._worker.cpu_s - self._charged_cpu_s, self._worker.cpu_s
        return self._cpu_budget.consume(cost_s)

    def _check_cpu_budget(self) -> None:
        if (debt_s := self._charge_cpu_time()) > _CPU_BURST_S:
            raise NavalsimError(f"this room is over its processor limit; try again in {debt_s:.0f} s")

    def _enforce_timeouts(self) -> None:
        now, limits = time.monotonic(), self._limits
        if now - self.active_at > limits.idle_s:
            self.close(End("idle", f"the room closed after {limits.idle_s:g} s with no word from anyone"))
        for member in self.members.copy():
            if member.peer:
                member.peer.abort_if_not_reading()
            elif now - member.disconnected_at > limits.away_s:
                self.members.remove(member)
                self._lobby_changed = True

    async def _submit_command(self, member: Member, peer: Peer, request: protocol.CommandRequest) -> None:
        at_s = None
        try:
            if request.ship != member.ship:
                raise NavalsimError(f"ship {request.ship} is not yours to command; take a free ship first")
            if not self.started:
                raise NavalsimError("the battle has not started; wait for the host")
            if message := self._get_limit_message():
                raise NavalsimError(message)
            at_s = await self._worker.call(Match.submit_command, request.ship, request.command)
        finally:
            if request.number:
                peer.send(CommandAck(request.number, at_s))

    async def _select_ship(self, member: Member, ship_index: int | None) -> None:
        if ship_index is not None:
            if ship_index >= (ship_count := len(self._seats)):
                raise NavalsimError(f"there is no ship {ship_index}; choose from 0 to {ship_count - 1}")
            if self.started and not await self._worker.call(Match.is_active, ship_index):
                raise NavalsimError(f"ship {ship_index} has struck; choose another")
            taken_ships = {other.ship for other in self.members if other is not member} - {None}
            if ship_index in taken_ships:
                raise NavalsimError(f"ship {ship_index} is taken; choose another")
            if len(taken_ships) >= (limit := self._limits.players):
                raise NavalsimError(f"the room has its limit of {limit} players; you can watch")
        member.ship = ship_index
        self._update_seats()

    async def _handle_host_request(self, member: Member, request: protocol.Request) -> None:
        if member is not self.members.host:
            raise NavalsimError("only the host can do that")
        match request:
            case protocol.StartRequest():
                self.started = True
            case protocol.PauseRequest(on):
                self._paused = on
            case protocol.TimeScaleRequest(time_scale):
                if not 1 <= time_scale <= self._limits.time_scale:
                    raise NavalsimError(f"the time scale must be from 1 to {self._limits.time_scale}")
                self._time_scale, self._throttle_reported = time_scale, False
            case protocol.KickRequest(player_id):
                target = next((other for other in self.members if other.id == player_id != member.id), None)
                if target is None:
                    raise NavalsimError(f"there is no other player with the id {player_id}")
                self._remove_member(target, End("removed", "the host has removed you from the room"))
                self.keys.append(generate_secret())  # the old invitation must not readmit them
            case protocol.RestartRequest() if self.started:
                self._check_cpu_budget()
                self._match_number += 1
                self.started = self._paused = False
                restarted = self._worker.submit(Match.restart)
                self._broadcast(self._build_lobby())
                for peer in self.members.peers:
                    self._send_match(peer)
                await restarted
                self._charge_cpu_time()
            case protocol.SetupRequest(scene_text):
                await self._replace_setup(member, scene_text)
        self._update_seats()

    async def _replace_setup(self, host: Member, scene_text: str) -> None:
        if self.started:
            raise NavalsimError("the battle has started; choose Fight again, and then change the set-up")
        self._check_cpu_budget()
        self._scene_text, ships = await self._worker.call(Match.load, scene_text, asdict(self._limits))
        self._charge_cpu_time()
        old_seats, self._seats = self._seats, create_seats(ships)
        self.members.reassign_ships(old_seats, self._seats, host)
        self._match_number += 1
        self.started = self._paused = False
        # The scene goes first, so that no client applies the new ship indices to the old battle.
        for peer in self.members.peers:
            self._send_match(peer)
        if self.members.peers:
            self._broadcast(self._build_lobby())

    def _relay_chat(self, member: Member, text: str) -> None:
        message = protocol.ChatMessage(member.id, member.name, protocol.validate_chat_text(text))
        if not member.chat_rate_limit.try_consume():
            raise NavalsimError(
                f"not sent: keep to one chat message every {self._limits.chat_interval_s:g} s"
            )
        broadcast([peer.socket for peer in self.members.peers if peer.has_extension], encode_message(message))

    def _remove_member(self, member: Member, end: End) -> None:
        self.members.remove(member)
        if member.peer:
            member.peer.close(end)
            member.peer = None
        self._update_seats()

    def _update_seats(self) -> None:
        self._lobby_changed = True
        if self.started and not self._get_limit_message():
            player_ships = [member.ship for member in self.members if member.peer]
            self._worker.submit(Match.assign_commanders, player_ships)

    def _get_limit_message(self) -> str | None:
        """Return None unless the match has reached `battle_s` or `battle_commands`."""
        worker, limits = self._worker, self._limits
        if worker.time_s < limits.battle_s and worker.command_count < limits.battle_commands:
            return None
        return (
            f"this battle has reached the server's limit of {limits.battle_s:g} s or "
            f"{limits.battle_commands:,} commands; save its record, or fight again"
        )

    def _send_match(self, peer: Peer) -> None:
        peer.start_catch_up(self._worker, _encode_match_start(self._match_number, self._scene_text))

    def _broadcast(self, message: protocol.ServerMessage) -> None:
        broadcast([peer.socket for peer in self.members.peers], encode_message(message))

    def _build_lobby(self) -> Lobby:
        members = self.members
        players = tuple(Player(member.id, member.name, member.ship, bool(member.peer)) for member in members)
        key, host = self.keys[-1], members.host.id
        return Lobby(key, self._match_number, self.started, self._paused, self._time_scale, host, players)
