"""What every layer uses, and that knows nothing of games: errors, limits, text, JSON, files and locks."""
