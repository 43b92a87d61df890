"""Scenes and records, which share one file schema for a serialized battle."""
