"""Audits any deck against its sources, claim by claim."""
