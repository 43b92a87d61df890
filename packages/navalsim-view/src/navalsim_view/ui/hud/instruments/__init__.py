"""HUD panels that show the state of the followed ship and its wind."""
