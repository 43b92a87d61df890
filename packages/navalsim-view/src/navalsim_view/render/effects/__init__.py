"""Particle effects: muzzle flashes, smoke, spray, balls and splinters."""
