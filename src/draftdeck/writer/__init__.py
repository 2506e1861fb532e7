"""Documents or a topic to a deck."""
