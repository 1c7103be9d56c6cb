"""Finding and running Lean: the audit, the catalogue of results, and statements as trees."""
