"""Measuring settings and choosing the fastest."""
