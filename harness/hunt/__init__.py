"""Hunt for counterexamples to a statement. docs/hunting.md describes the steps."""
