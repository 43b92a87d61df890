"""Round-robin rating of captains."""
