"""Lessons and hints: instructions loaded from data files and triggered by conditions on the snapshot."""
