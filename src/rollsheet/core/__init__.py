"""What every game shares: answers, asking, sheets, dice and the ledger. It names no game."""
