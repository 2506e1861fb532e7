"""Gives linked figures, tables and charts their new values, and sees to the claims and to what is left."""
