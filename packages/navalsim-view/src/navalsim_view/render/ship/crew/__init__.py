"""Visible crew: the sailor mesh, the slots where figures can stand, and their assignment."""
