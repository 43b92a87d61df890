"""Loads the data files and applies levers and modifiers, to give the effective stats that the step reads."""
