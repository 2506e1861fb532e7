"""Grids of cells to tables with one header row and one spelling of figures and dates."""
