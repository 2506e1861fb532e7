"""Read, write, render and report."""
