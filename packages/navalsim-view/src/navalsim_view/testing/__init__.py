"""Shared test support code, excluded from the wheel."""
