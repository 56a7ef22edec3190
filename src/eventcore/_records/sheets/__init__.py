"""Spreadsheets: with a row for each move in `columns`, and with a row for each round in `grid`."""
