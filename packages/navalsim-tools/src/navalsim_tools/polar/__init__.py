"""The polar generator: solves a sail-force model for each rig."""
