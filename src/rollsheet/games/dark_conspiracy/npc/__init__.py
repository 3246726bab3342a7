"""Generated characters: what can be ordered, and how the choices are made."""
