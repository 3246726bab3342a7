"""The one place where characters are changed. The flags, the terminal and the pages all use it."""
