"""A claim of who has won: `result: Red`, `winner: Red`, or `Red wins`."""

import re

from eventcore._base.text import Words, slip_of
from eventcore._engine.drafts import Result
from eventcore._records.everyday.short_names import leading_seats
from eventcore.game import Terms

RESULT_KEYS = ("result", "results", "final result", "outcome", "winner", "winners", "the winner", "won by")

_WINS = re.compile(
    r"(?:(?:has|have) )?(?:wins?|won|beats?|(?:is|are|was|were) (?:the )?winners?|winners?|victory)"
    r"(?: (?:the )?(?:game|race|match|show|win|it|overall|again|together))?"
    r"(?P<detail> (?:with|by|on|at|in|after|against|over|\d+\W\d+)\b.*)?"
)
_WON_BY = re.compile(
    r"(?:(?:the )?game (?:is |was )?)?won by |(?:the )?winners? (?:is|are|was|were) |(?:win|victory) for "
)
_NOBODY = re.compile(r"(?:nobody|no one|no-one|none)(?: wins| won)?|no winners?")
_A_DRAW = re.compile(r"(?:a )?(?:draw|tie)|drawn|tied")
_STILL_OPEN = ("", "?", "*", "-", "unfinished", "unknown", "open", "tbd")


def told_result(terms: Terms, typed: Words) -> Result | None:
    """The result, if the words are a sentence that tells one, as `Red wins` or `won by Red`."""
    text = " ".join(typed)
    if found := _WON_BY.match(text):
        seats, rest = leading_seats(terms, tuple(text[found.end() :].split()))
        return Result(seats) if seats and not rest else None
    seats, rest = leading_seats(terms, typed)
    if seats and rest[:1] in (("beats",), ("beat",)):
        losers, rest = leading_seats(terms, rest[1:])
        return Result(seats, beyond=" ".join(rest)) if losers else None
    if seats and (found := _WINS.fullmatch(" ".join(rest))):
        return Result(seats, beyond=(found["detail"] or "").strip())
    return Result(()) if len(typed) > 1 and _NOBODY.fullmatch(text) else None


def stated_result(terms: Terms, typed: Words) -> Result | None:
    """What follows `result:`; None if it names no winner. Raises UnreadableMove for a stranger's name."""
    text = " ".join(typed)
    if text in _STILL_OPEN:
        return None
    if _NOBODY.fullmatch(text) or _A_DRAW.fullmatch(text):
        return Result((), is_draw=not _NOBODY.fullmatch(text))
    seats, rest = leading_seats(terms, typed)
    if seats and (not rest or _A_DRAW.fullmatch(" ".join(rest))):
        return Result(seats)
    if result := told_result(terms, typed) or (rest[:1] == ("with",) and told_result(terms, _winning(typed))):
        return result
    if not seats and (slip_of(typed[0], terms.names) or typed[1:] in (("wins",), ("won",))):
        return Result((terms.seat(typed[:1]),))
    return None


def _winning(typed: Words) -> Words:
    """`Red with 50 points` as a sentence."""
    at = typed.index("with")
    return (*typed[:at], "wins", *typed[at:])
