"""Geometry shared by all ship parts: hull surface, decks, meshes and joints."""
