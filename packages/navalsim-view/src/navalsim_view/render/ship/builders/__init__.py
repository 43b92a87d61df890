"""Geometry builders for a ship model's solids, ropes and sails."""
