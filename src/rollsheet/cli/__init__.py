"""The `rollsheet` command."""
