"""What a record does not say: `deduction` reasons about unseen cards, and `gaps` about missing moves.

Both are searches, and each is held to a `budget`.
"""
