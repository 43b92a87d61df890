"""Rendering of results as terminal tables, plots and HTML pages."""
