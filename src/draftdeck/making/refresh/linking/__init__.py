"""Finds the cell or sum behind each figure of a deck."""
