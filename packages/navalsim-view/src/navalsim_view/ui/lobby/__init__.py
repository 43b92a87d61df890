"""Multiplayer screens: the name prompt, the lobby, the network battle and its menu, and disconnection."""
