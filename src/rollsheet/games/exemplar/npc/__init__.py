"""Characters made to order."""
