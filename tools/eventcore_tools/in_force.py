"""What is left of a game after its take-backs."""

from eventcore import Match


def taken_back_entries(match: Match) -> set[int]:
    """The entries that are no longer in force."""
    stretches = (range(first, last + 1) for first, last in match.taken_back)
    return {n for stretch in stretches for n in stretch if not _outlives_a_rewind(match, n)}


def is_taken_back(match: Match, n: int) -> bool:
    return any(first <= n <= last for first, last in match.taken_back) and not _outlives_a_rewind(match, n)


def _outlives_a_rewind(match: Match, n: int) -> bool:
    ruling = match.entry(n).ruling
    return ruling is not None and ruling.outlives_a_rewind


def moves_in_force(match: Match) -> int:
    taken_back = taken_back_entries(match)
    return sum(entry.seat is not None and entry.n not in taken_back for entry in match.entries())
