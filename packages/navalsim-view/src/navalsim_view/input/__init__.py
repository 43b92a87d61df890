"""Input events, key bindings and their translation to commands. Independent of the window."""
