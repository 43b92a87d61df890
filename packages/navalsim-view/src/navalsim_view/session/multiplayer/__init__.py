"""The connection to a room, and the session of a battle in it."""
