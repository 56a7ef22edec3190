"""PostgreSQL, for writers on many machines."""
