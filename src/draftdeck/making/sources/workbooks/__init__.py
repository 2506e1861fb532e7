"""Workbooks other than .xlsx. Their readers only fetch cells and styles; all that follows is as for .xlsx."""
