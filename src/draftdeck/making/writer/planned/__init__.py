"""The planned writer: a storyline from the whole source, then slides that are computed, checked and reviewed."""
