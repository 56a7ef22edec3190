"""Judges a whole game: `judge(read_game(source))`.

files      reads a log, a typed record or a game's own format into `drafts`; `chain` checks a log's hashes
judgement  what was found, before and after the unseen cards are deduced
records    what a typed record needs besides: filling its gaps, hints, and claims about the result
questions  asks whether a fault rests on what a record leaves open, by judging it under other options
verdict    `judge`, which audits the drafts and calls on the others in order
viewing    the view of a log that was made from a record
"""
