"""Traveller's words: prompts, advice and the life story. No rule is decided here."""
