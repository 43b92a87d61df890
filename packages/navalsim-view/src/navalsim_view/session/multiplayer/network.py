"""The session of one match in a room. The server controls its clock."""

from navalsim_core import Rules, Scene, Setup, Ship, apply_commands
from navalsim_room import Client, Lobby
from navalsim_view.interpolation.state import InterpolatedState
from navalsim_view.session.base import CommandSource
from navalsim_view.session.local import LocalSession
from navalsim_view.session.multiplayer.room_connection import RoomConnection


class NetworkSession:
    """Keeps its last battle and lobby after the room restarts or the connection ends."""

    def __init__(self, connection: RoomConnection) -> None:
        """`connection.client` must be connected."""
        self.connection = connection
        self._sync_from(connection.client)

    @property
    def setup(self) -> Setup:
        return self.battle.setup

    @property
    def rules(self) -> Rules:
        return self.battle.rules

    @property
    def is_current(self) -> bool:
        """Whether the client still has this session's battle and ship."""
        client = self.connection.client
        return self.own_index == client.ship and self.battle is client.battle

    @property
    def superseded(self) -> bool:
        """Whether the host has restarted the match."""
        lobby = self.connection.client.lobby
        return lobby is not None and lobby.fight != self.lobby.fight

    def advance(self, real_s: float, time_scale: int, get_commands: CommandSource) -> None:
        self.connection.poll(real_s)
        client = self.connection.client
        if client.moment and not self.superseded:
            self._sync_from(client)
        for _, command in get_commands(self.state.snapshot):
            if not self.superseded:
                client.command(command)

    def apply_pending_commands(self, ship: Ship) -> Ship:
        """Return the player's `ship` with its unacknowledged commands applied."""
        predicted = apply_commands(self.state.snapshot, ship.index, self.connection.client.pending)
        return predicted.ships[ship.index]

    def record(self) -> Scene:
        return self.battle.record()

    def fork_offline(self) -> LocalSession:
        """Return a local session that continues the battle, with captains in the other players' ships."""
        battle = self._client.alone()
        battle.step()
        return LocalSession(battle)

    def _sync_from(self, client: Client) -> None:
        assert client.battle
        assert client.lobby
        assert client.moment
        self._client, self.battle, self.state = client, client.battle, InterpolatedState(*client.moment)
        self.lobby: Lobby = client.lobby
        self.own_index = client.ship
        """The index of the player's ship, or None for a watcher."""
