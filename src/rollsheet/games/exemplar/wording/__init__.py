"""The words that the builders show."""
