"""Loading and calling captains that users write in Python."""
