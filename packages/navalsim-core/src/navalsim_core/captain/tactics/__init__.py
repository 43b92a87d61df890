"""Combat planning: sample plans, roll each out against the predicted enemy, and keep the best."""
