"""The campaign's journal: `timeline` finds the nights, `reading` words them, `writing` adds."""
