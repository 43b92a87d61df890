"""Crew stations, morale and squadron signals."""
