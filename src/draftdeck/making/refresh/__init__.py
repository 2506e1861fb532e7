"""Puts next month's figures into last month's PowerPoint file."""
