"""The definitions of the Lean library `Formal`, evaluated on floats and on exact numbers."""
