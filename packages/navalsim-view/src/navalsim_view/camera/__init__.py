"""Cameras, camera control, and the per-frame input of the renderer."""
