"""The table: the players' own app, its listener, and the page from which the referee seats them."""
