"""What a player reads while building. The rules hand it every number."""
