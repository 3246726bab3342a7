"""Rolled characters: what can be ordered, and the decisions that meet the order."""
