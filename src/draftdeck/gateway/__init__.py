"""Relays model calls and records them."""
