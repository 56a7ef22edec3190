"""Judging logs and records: validation, deduction, comparison and explanation."""
