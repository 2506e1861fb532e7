"""Layout: fitting each slide of a deck onto as few pages as stay readable."""
