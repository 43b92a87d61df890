"""Mast damage, falling spars and wreck."""
