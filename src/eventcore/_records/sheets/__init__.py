"""Sheets: with a row for each move in `columns` and `titled`, and with a row for each round in `grid`.

`aligned` finds the cells of one that is laid out with spaces.
"""
