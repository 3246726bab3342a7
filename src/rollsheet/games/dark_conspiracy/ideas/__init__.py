"""A player's idea: the cards, the choices that suit each, and what the finished character lacks."""
