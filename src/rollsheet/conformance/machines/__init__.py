"""State machines that send the editor any commands in any order, and check what must always hold.

The properties are numbered in `docs/architecture.md`. A new command needs a rule in one of these
machines, and a line in `MAY_CHANGE` that says what it may change.
"""
