"""The clean-room check: forbidden words, and the provenance of every data value."""
