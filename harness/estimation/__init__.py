"""Estimates from logged steps: the empirical models, and intervals that hold in small samples."""
