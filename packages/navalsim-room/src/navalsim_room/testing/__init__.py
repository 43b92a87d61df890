"""Support code for the room tests and benchmark."""
