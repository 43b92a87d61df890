"""Transient HUD elements: banners, the combat log, and boarding and collision warnings."""
