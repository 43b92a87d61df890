"""Presentation state between two snapshots: interpolated motion, waves and animations."""
