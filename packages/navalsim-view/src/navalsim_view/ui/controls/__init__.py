"""The screen that lists the key bindings."""
