"""Decks to PowerPoint files."""
