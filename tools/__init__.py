"""The Dify tools."""
