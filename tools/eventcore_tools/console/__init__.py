"""What a command prints and reads at a terminal, and how it exits."""
