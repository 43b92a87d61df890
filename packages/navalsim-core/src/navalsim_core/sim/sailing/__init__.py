"""Sail handling, forces, motion and collisions."""
