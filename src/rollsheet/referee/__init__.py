"""The referee's tools: NPCs to order, the party table and odds, for any game."""
