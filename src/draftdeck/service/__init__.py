"""Ownership of the engine and its gateway."""
