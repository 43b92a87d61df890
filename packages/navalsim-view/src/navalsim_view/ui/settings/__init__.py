"""The settings screen, and the screen that rebinds keys."""
