"""The environment's jitted functions. The compile cache is keyed by the sources in this directory."""
