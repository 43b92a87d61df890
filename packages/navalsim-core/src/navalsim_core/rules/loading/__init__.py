"""Loading and validation of the data files."""
