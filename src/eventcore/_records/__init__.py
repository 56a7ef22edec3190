"""Typed records: games as a person writes them down."""
