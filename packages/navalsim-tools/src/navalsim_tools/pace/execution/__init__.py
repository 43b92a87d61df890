"""Simulation of matches, locally or on a cluster, and collection of their results."""
