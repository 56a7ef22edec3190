"""One move: reading it, judging it, running its consequences, and telling it in words."""
