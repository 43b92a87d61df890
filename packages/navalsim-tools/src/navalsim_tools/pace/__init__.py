"""The pace tool: plans `matches`, simulates them in `execution`, analyses `results` and renders `output`."""
