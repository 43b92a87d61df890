"""Shared test support, excluded from the wheel."""
