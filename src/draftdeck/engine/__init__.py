"""Profiles, commands and supervision of the model server."""
