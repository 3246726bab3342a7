"""Structured files into labelled values."""
