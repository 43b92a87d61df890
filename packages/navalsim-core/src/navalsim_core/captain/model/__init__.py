"""The captain's simplified models of ship motion and gunnery, derived from effective stats."""
