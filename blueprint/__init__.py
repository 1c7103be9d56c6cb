"""The blueprint site. docs/blueprint.md says how to build it and how to add an entry."""
