"""Generates each class's hull and rig geometry, once. The entry point is `Model.from_class`."""
