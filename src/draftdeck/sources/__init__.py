"""Documents to passages, tables and pictures."""
