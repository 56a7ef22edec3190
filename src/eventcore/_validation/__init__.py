"""Judges a whole game. `_play/judge.py` judges one move; the `Referee` here keeps the log and the findings.

`files` opens a file and sees what it holds. Each form then has its own way to the referee:

    form                  the whole file   one entry   tuned path
    a log                 files            logged      honest
    a typed record        records          drafted
    a game's own format   transcripts      drafted     plain

What comes back is a `Judgement`. The referee only counts unseen cards, and `deduction` proves the rest.
"""
