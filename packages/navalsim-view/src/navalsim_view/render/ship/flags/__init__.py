"""Ensigns and signal flags."""
