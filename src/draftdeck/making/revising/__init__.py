"""Revises anyone's PowerPoint file in place, with the plan and the checks of a revision of Markdown."""
