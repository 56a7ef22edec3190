"""A live game at one terminal: who sits where, the file that keeps it, and the turns."""
