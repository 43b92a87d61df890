"""Visual damage on ships. It is tuned visually, and exaggerated to be legible at a distance."""
