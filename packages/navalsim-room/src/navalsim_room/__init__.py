"""Multiplayer battles: an authoritative server, and clients that re-simulate each battle from its commands.

Only the names in `__all__` are public.
"""

from navalsim_room.client.client import Client
from navalsim_room.invitation import Invitation, checked_address
from navalsim_room.limits import Limits
from navalsim_room.protocol import (
    LONGEST_NAME,
    MAX_CHAT_LENGTH,
    PROTOCOL,
    ChatMessage,
    End,
    Lobby,
    Player,
    checked_name,
)
from navalsim_room.server.server import PORT, Server

__all__ = [
    "LONGEST_NAME",
    "MAX_CHAT_LENGTH",
    "PORT",
    "PROTOCOL",
    "ChatMessage",
    "Client",
    "End",
    "Invitation",
    "Limits",
    "Lobby",
    "Player",
    "Server",
    "checked_address",
    "checked_name",
]
