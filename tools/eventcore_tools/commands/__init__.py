"""One module a command. Each has a function `command`, and an `EXAMPLE` for its help."""
