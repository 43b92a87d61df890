"""`Battle` and its parts: set-up, commands, the stepping engine, scenes and user captains."""
