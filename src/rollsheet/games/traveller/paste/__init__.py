"""Pasted stat blocks: `lines` are grouped in `blocks`, which `reader` turns into `findings`."""
