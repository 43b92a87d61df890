"""Gun loading, targeting, firing, ballistics and hit resolution."""
