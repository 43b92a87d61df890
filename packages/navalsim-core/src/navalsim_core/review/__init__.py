"""The review of a recorded battle: win probability over time, and its turning points."""
