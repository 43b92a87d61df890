"""A battle's initial conditions: `Setup`, battle links, weather options and the step-0 state."""
