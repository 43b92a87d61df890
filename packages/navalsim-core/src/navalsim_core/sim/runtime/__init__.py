"""Infrastructure for jitted code: compilation, structs, random numbers and deterministic math."""
