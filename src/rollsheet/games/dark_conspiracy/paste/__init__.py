"""What the shared readers need to know of this game."""
