"""Composites the 3D view and the UI into complete frames, for the window or offscreen."""
