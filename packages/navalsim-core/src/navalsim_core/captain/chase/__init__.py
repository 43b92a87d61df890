"""Running from an enemy, pursuing one, and the chase guns that both use."""
