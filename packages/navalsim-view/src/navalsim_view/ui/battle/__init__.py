"""The battle and replay screens, with their pause menu and instruction cards."""
