"""Adapters to the Gymnasium, Gymnasium vector and PettingZoo parallel APIs."""
