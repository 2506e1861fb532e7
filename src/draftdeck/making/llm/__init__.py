"""The language model as the writers see it, and the questions that are put to it."""
