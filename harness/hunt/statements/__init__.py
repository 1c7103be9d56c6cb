"""A statement as goals: variables, hypotheses, and one conclusion that should follow."""
