"""SQLite, with a write-ahead log that is synced at every commit."""
