"""Strict parsing, format migration and atomic writing of files, independent of the game's types."""
