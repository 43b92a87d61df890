"""The simulation: jitted functions over struct arrays. Start at `step.py` and `state.py`."""
