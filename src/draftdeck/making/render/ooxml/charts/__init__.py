"""A plot as a chart part, and the workbook behind it."""
