"""Rolled travellers: what can be ordered, and how their decisions are made."""
