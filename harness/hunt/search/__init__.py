"""The search for a model of one goal: how models are made, scored, bred, confirmed and shrunk."""
