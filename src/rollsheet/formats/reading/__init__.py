"""Readers that turn structured files into records of labelled values. They know no game."""
