"""Rolled characters, and characters to order."""
