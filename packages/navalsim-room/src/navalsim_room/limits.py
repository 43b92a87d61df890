"""A server's limits, and the rate limiter that enforces them."""

import time
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Limits:
    """The limits of a `Server`. It rejects a request that exceeds one, and names the limit."""

    rooms: int = 64
    rooms_per_address: int = 8
    """Created by one IPv4 address or IPv6 /64. A further one replaces one of them that nobody is in."""
    connections: int = 512
    connections_per_address: int = 64
    players: int = 16
    """The maximum number of player-controlled ships in one room."""
    members: int = 32
    """The maximum number of players and watchers in one room."""
    ships: int = 32
    classes: int = 64
    """The maximum number of ship classes in a host's data."""
    gun_groups: int = 12
    """The maximum number of gun groups in one class. Each can add a calibre, and up to 200 guns."""
    time_scale: int = 8
    core_share: float = 0.25
    """The fraction of one processor core that a room may use. Only a battle that exceeds it is slowed."""
    greeting_bytes: int = 1_000_000
    """The maximum size of a message that contains a host's set-up and data: the first, or `setup`."""
    message_bytes: int = 1000
    messages_a_second: float = 30
    burst: int = 200
    """The number of messages that may arrive at once, as they do after a network stall."""
    chat_interval_s: float = 2
    """The minimum mean interval between one member's chat messages."""
    chat_burst: int = 5
    silent_s: float = 8
    """The timeout for a connection to send its first message, answer a ping, or read its data."""
    away_s: float = 600
    """How long a disconnected player's seat is reserved."""
    idle_s: float = 3600
    """The timeout after which a room closes if it receives no message."""
    battle_s: float = 4 * 3600
    battle_commands: int = 400_000


class TokenBucket:
    """A rate limiter that refills at `rate_per_s`, up to `capacity`."""

    def __init__(self, rate_per_s: float, capacity: float) -> None:
        self._rate_per_s, self._capacity = rate_per_s, capacity
        self._balance, self._updated_at = capacity, time.monotonic()

    def consume(self, cost: float = 1) -> float:
        """Subtract `cost`, and return the seconds until the balance is non-negative again, or 0."""
        now = time.monotonic()
        refilled = self._balance + (now - self._updated_at) * self._rate_per_s
        self._balance, self._updated_at = min(self._capacity, refilled) - cost, now
        return max(0.0, -self._balance / self._rate_per_s)

    def try_consume(self) -> bool:
        """Subtract 1 and return True, or return False and subtract nothing if the balance is less than 1."""
        if is_short := self.consume() > 0:
            self._balance += 1
        return not is_short
