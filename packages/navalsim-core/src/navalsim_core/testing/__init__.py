"""Support code for core's tests. It is excluded from the wheel."""
