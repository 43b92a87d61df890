"""Wind, sea state, and their effects on ships."""
