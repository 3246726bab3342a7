"""The words of DCS. They are handed every number, and decide nothing."""
