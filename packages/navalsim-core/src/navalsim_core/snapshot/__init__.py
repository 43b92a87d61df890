"""Immutable views of a battle's state: the only interface for renderers, tools and user captains."""
