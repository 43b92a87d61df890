"""Sweeps of one lever or stat over a range, and search for the value that meets a target."""
