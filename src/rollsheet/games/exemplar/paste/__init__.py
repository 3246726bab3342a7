"""Reading the customary notation."""
