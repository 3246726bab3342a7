"""Sheets as text, JSON, Markdown, CSV and PDF."""
