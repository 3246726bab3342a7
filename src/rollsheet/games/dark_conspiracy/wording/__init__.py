"""What a player reads: prompts' advice, rows' notes and the life story."""
