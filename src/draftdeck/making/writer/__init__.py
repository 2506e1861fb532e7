"""Documents or a topic to a deck, given a function that asks a model: always a plan, then its slides."""
