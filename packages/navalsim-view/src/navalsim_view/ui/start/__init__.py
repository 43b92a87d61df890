"""The start screen, and the screen that selects a profile."""
