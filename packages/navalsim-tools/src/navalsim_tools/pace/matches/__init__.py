"""Match definitions: the scenarios, their scripted bots, and the plan of a run."""
