"""Squadron behaviour: the admiral's signals, holding a formation slot, and heaving to."""
