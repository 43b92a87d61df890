"""Ship rendering: models generated from each class's particulars, and posed from snapshots.

Model space has x to starboard, y forward and z up, in metres from amidships at the waterline.
Nothing here affects the simulation, and the constants in this package were tuned visually.
"""
