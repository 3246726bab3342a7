"""Typed text into labelled values, and labelled values into a game's answers."""
