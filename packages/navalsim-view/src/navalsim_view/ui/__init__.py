"""The 2D interface: one package per screen, built on the shared `hud`, `widgets` and `draw` packages."""
