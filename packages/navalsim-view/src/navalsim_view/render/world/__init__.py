"""Renders the sky, sea, wakes and range rings."""
