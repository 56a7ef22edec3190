"""Judging a whole log or typed record: the referee, claims, and deduction about unseen cards."""
