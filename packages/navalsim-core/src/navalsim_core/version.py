"""The package version and the simulation version."""

VERSION = "0.2.0"

SIM = 2
"""The simulation version. Incremented only by a correction that changes the result of the same commands."""
