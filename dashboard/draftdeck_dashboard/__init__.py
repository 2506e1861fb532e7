"""The speed dashboard."""
