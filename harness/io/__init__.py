"""Files in and out: models, tables, their fields and limits, and reports."""
