"""Builds what Dify installs and imports."""
