"""The NPC captain AI. It reads battle state, and writes only commands and its own blackboard."""
