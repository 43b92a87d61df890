"""Grappling, melee and prizes."""
