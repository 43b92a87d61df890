"""Real-time battle sessions. This is the only package of the game that holds a `Battle`."""
