"""What is left of a game after its take-backs."""

from eventcore import Match


def taken_back_entries(match: Match) -> set[int]:
    """The entries that are no longer in force. A remark, or a fault let stand, outlives a rewind."""
    stretches = (range(first, last + 1) for first, last in match.taken_back)
    entries = (match.entry(n) for stretch in stretches for n in stretch)
    return {entry.n for entry in entries if not (entry.ruling and entry.ruling.kind in ("note", "stand"))}


def moves_in_force(match: Match) -> int:
    taken_back = taken_back_entries(match)
    return sum(entry.seat is not None and entry.n not in taken_back for entry in match.entries())
