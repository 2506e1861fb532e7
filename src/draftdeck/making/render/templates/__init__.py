"""Templates: reading them, choosing their layouts, and our own themes."""
