"""The shipyard screen, which shows a ship class's stats, their sources, plots and a 3D preview."""
